#!/usr/bin/env bash
# Runs a pcgkit command in shards with GNU parallel, and then reports.
#
#   parallel.sh SHARDS STORE COMMAND...
#   parallel.sh 8 samples run study.toml
#
# For several machines that share this folder: PARALLEL='--sshlogin a,b --workdir .' parallel.sh ...
set -euo pipefail
shards=${1:?usage: parallel.sh SHARDS STORE COMMAND...} store=${2:?name a folder for the store}
shift 2
pcgkit=${PCGKIT:-pcgkit}

# parallel starts a job for each core, so a shard gets one thread, unless the command has its own --threads.
shard=("$pcgkit" "$@" --threads 1)
for word in "$@"; do
    case $word in --threads | --threads=*) shard=("$pcgkit" "$@") ;; esac
done

# The odd placeholder leaves the braces of a `run:` source alone.
seq "$shards" | parallel --quote -I @SHARD@ "${shard[@]}" --store "$store" --shard "@SHARD@/$shards" ||
    echo "some shards failed; the last run makes what they left" >&2
"$pcgkit" "$@" --store "$store"
