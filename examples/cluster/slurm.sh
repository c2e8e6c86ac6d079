#!/usr/bin/env bash
# Submits a pcgkit command as a Slurm job array of shards, and a last job that reports. Prints the last job's id.
#
#   slurm.sh SHARDS STORE COMMAND...
#   SBATCH_PARTITION=short SBATCH_TIMELIMIT=60 slurm.sh 100 samples run study.toml
#
# All nodes must see this folder and the store. SHARDS must be below the site's MaxArraySize.
set -euo pipefail
shards=${1:?usage: slurm.sh SHARDS STORE COMMAND...} store=${2:?name a folder for the store}
shift 2
job=$(dirname "$0")/job.sbatch
command=("${PCGKIT:-pcgkit}" "$@" --store "$store")

array=$(sbatch --parsable --array "1-$shards" "$job" "$shards" "${command[@]}")
# The reply is ID or ID;CLUSTER, and an id holds only on its own cluster.
options=(--parsable)
[[ $array != *\;* ]] || options+=(--clusters "${array#*;}")
# `afterany`, since the last job makes whatever a shard that was killed has left.
sbatch "${options[@]}" --dependency "afterany:${array%%;*}" "$job" 0 "${command[@]}"
