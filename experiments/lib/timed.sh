#!/usr/bin/env bash
# timed.sh [--may-fail] STAGES TARGET COMMAND: Make's shell for a fit. It is stage.sh, and also writes
# the whole pipe's time and the peak memory of its largest process, beside TARGET.
# With --may-fail, a pipe that fails leaves TARGET empty, and Make goes on.
set -euo pipefail
export LC_ALL=C.UTF-8
may_fail=
[[ $1 != --may-fail ]] || { may_fail=yes && shift; }
target=$2
costs=${target%.tsv}.time.tsv

trap 'rm -f "$costs.part"' EXIT
trap 'exit 130' INT # an interrupted fit has not failed

status=0
env time --quiet --format '%e %U %S %M' --output "$costs.part" experiments/lib/stage.sh "$@" || status=$?
((status == 0)) || [[ $may_fail ]] || exit "$status"

awk -v threads="$(nproc)" '{
    printf "name\tvalue\nthreads\t%d\nseconds\t%.2f\ncpu_seconds\t%.2f\nmegabytes\t%.0f\n", threads, $1, $2 + $3, $4 / 1024
}' "$costs.part" > "$costs"
((status == 0)) || { : > "$target" && echo "    > $target is empty, as its pipe ended with status $status"; }
