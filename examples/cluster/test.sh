#!/usr/bin/env bash
# Runs the example study plainly and through a scheduler, and requires the same bytes of both.
#
#   test.sh parallel|slurm|stand-in [OPTION...]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export PCGKIT=${PCGKIT:-pcgkit}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
study=(run "$here/../study/study.toml" --format "csv,json" "${@:2}")

"$PCGKIT" "${study[@]}" --out plain --quiet
case ${1:-} in
parallel) "$here/parallel.sh" 4 samples "${study[@]}" --out sharded >log 2>&1 || { cat log; exit 1; } ;;
slurm) "$here/one-node-slurm.sh" "$here/slurm.sh" 4 samples "${study[@]}" --out sharded && cat slurm-*.out >log ;;
stand-in)
    # Submitted as from a task of another array.
    mkdir bin && ln -s "$here/stand-in-sbatch.sh" bin/sbatch
    PATH=$work/bin:$PATH SLURM_ARRAY_TASK_ID=1 SLURM_ARRAY_TASK_COUNT=9 "$here/slurm.sh" 4 samples "${study[@]}" --out sharded
    cat slurm-*.out >log
    ;;
*) echo "usage: test.sh parallel|slurm|stand-in [OPTION...]" >&2 && exit 2 ;;
esac
grep '^note: \(shard\|made\)' log
# The last run must have had nothing left to make.
grep -q '^note: made 0 samples' log
diff -r plain sharded
echo "$1: the same bytes as a plain run"
