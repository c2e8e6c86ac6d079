#!/usr/bin/env bash
# Stands in for sbatch in test.sh: runs a job at once, as on a site of several clusters that exports only SLURM_*.
set -euo pipefail
tasks='' cluster='' dependency=''
while [[ $1 == --* ]]; do
    case $1 in
    --array) tasks=$(seq "${2%-*}" "${2#*-}") && shift ;;
    --clusters) cluster=$2 && shift ;;
    --dependency) dependency=$2 && shift ;;
    esac
    shift
done
unset PCGKIT
if [ -n "$tasks" ]; then
    for task in $tasks; do SLURM_ARRAY_TASK_ID=$task bash "$@" >>slurm-7.out 2>&1; done
    echo '7;north'
else
    [ "$dependency on $cluster" = 'afterany:7 on north' ] || { echo 'Job dependency problem' >&2 && exit 1; }
    bash "$@" >slurm-8.out 2>&1
    echo '8;north'
fi
