#!/usr/bin/env bash
#SBATCH --job-name pcgkit
#SBATCH --cpus-per-task 1
# One job of slurm.sh: a task of an array of so many shards, or with 0 the whole command.
#
#   job.sbatch SHARDS PCGKIT COMMAND...
#
# Slurm's variables cannot tell which: a job inherits them from the job that submits it, and an array that repeats
# some shards has a smaller count.
set -euo pipefail
shards=$1
shift

if [ "$shards" != 0 ]; then
    set -- "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
fi
# The command's own --threads wins.
for word in "$@"; do
    case $word in --threads | --threads=*) exec "$@" ;; esac
done
exec "$@" --threads "${SLURM_CPUS_PER_TASK:-1}"
