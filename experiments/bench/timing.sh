# What the benchmarks share: a folder to work in, and timing a command.
# shellcheck shell=bash

gnu_time=$(type -P time)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

row() {
    local IFS=$'\t'
    echo "$*"
}

calculate() {
    awk "BEGIN { printf \"%.3g\", $1 }"
}

# wants_run DONE MICROSECONDS: three runs, if they start within 20 seconds, and up to 15 within 2.
wants_run() {
    (($1 < 3 && $2 < 20000000 || $1 < 15 && $2 < 2000000))
}

# timed INPUT COMMAND...: seconds and megabytes of the best whole run. The output is left in
# $work/out.tsv.
timed() {
    local input=$1 runs spent=0 start took option=(--input)
    shift
    [[ $2 != study ]] || option=()
    echo "timing $*" >&2
    : > "$work/times"
    for ((runs = 0; ; runs++)); do
        wants_run $runs $spent || break
        rm -f "$work/out.tsv"
        start=${EPOCHREALTIME/[.,]/}
        "$gnu_time" -o "$work/memory" -f %M "$@" "${option[@]}" "$input" > "$work/out.tsv"
        took=$((${EPOCHREALTIME/[.,]/} - start)) spent=$((spent + took))
        echo "$took $(< "$work/memory")" >> "$work/times"
    done
    sort -g "$work/times" | awk 'NR == 1 { printf "%.3f\t%.0f\n", $1 / 1e6, $2 * 1024 / 1e6 }'
}
