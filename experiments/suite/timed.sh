#!/usr/bin/env bash
# timed.sh STAGES TARGET COMMAND: Make's shell for a fit. It is stage.sh, and also writes how long
# the whole pipe took, beside TARGET.
set -euo pipefail
export LC_ALL=C.UTF-8
TIMEFORMAT='%R %U %S'

{ times=$({ time experiments/lib/stage.sh "$@" >&3 2>&4; } 2>&1); } 3>&1 4>&2
awk -v threads="$(nproc)" '{
    printf "name\tvalue\nthreads\t%d\nseconds\t%.2f\ncpu_seconds\t%.2f\n", threads, $1, $2 + $3
}' <<< "$times" > "${2%.tsv}.time.tsv"
