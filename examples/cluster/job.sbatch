#!/usr/bin/env bash
#SBATCH --job-name pcgkit
#SBATCH --cpus-per-task 1
# One job of slurm.sh: a shard if it is a task of an array, and otherwise the whole command.
set -euo pipefail

if [ -n "${SLURM_ARRAY_TASK_ID:-}" ]; then
    set -- "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
fi
exec "${PCGKIT:-pcgkit}" "$@" --threads "${SLURM_CPUS_PER_TASK:-1}"
