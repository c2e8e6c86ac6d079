#!/usr/bin/env bash
# Submits a pcgkit command as a Slurm job array of shards, and a last job that reports. Prints the last job's id.
#
#   slurm.sh SHARDS STORE COMMAND...
#   SBATCH_PARTITION=short SBATCH_TIMELIMIT=60 slurm.sh 100 samples run study.toml
#
# All nodes must see this folder and the store.
set -euo pipefail
shards=${1:?usage: slurm.sh SHARDS STORE COMMAND...} store=${2:?name a folder for the store}
shift 2
job=$(dirname "$0")/job.sbatch

array=$(sbatch --parsable --array "1-$shards" "$job" "$@" --store "$store")
# `afterany`, since the last job makes whatever a shard that was killed has left.
sbatch --parsable --dependency "afterany:${array%%;*}" "$job" "$@" --store "$store"
