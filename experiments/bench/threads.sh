#!/usr/bin/env bash
# threads.sh BUILD RESULTS: each job on one thread and on two, and how finely `auto` divides its work.
set -euo pipefail
shopt -s inherit_errexit
build=$1 results=$2 stages=$2/stages

# shellcheck source=experiments/bench/timing.sh
source "${0%/*}/timing.sh"
# shellcheck source=experiments/bench/jobs.sh
source "${0%/*}/jobs.sh"

# on_threads JOB TARGET COMMAND...: on $work/in.tsv. By Amdahl's law, a serial share s makes n threads
# take s + (1 − s)/n of one thread's time.
on_threads() {
    local one two serial
    one=$(OMP_NUM_THREADS=1 timed "$work/in.tsv" "${@:3}" | cut -f 1)
    two=$(OMP_NUM_THREADS=2 timed "$work/in.tsv" "${@:3}" | cut -f 1)
    serial=$(calculate "(2 * $two > $one ? 2 * $two / $one - 1 : 0)")
    row "$1" "$one" "$two" "$(calculate "$one / $two")" "$2" "$serial" "$(calculate "1 / ($serial + (1 - $serial) / 16)")"
}

# span ROWS: of `auto` on $work/in.tsv. See span.c.
span() {
    "$build/programs/experiments/bench/span" --kernel auto --threads 1 --quiet --input "$work/in.tsv" 2>&1 > /dev/null |
        awk -v rows="$1" 'END { printf "%d\t%.2f\t%.2f\t%.2f\t%.1f\n", rows, $1, $2, $3, ($1 - $3) / $2 }'
}

row train_rows work span spotrf parallelism > "$work/span.tsv"
{
    row job one_thread two_threads speed_up target serial_share allows_on_16
    for rows in 1000 6000 14000; do
        sample $rows "$stages/california/split.tsv"
        on_threads auto-$rows 1.7 kp gp --kernel auto
        span $rows >> "$work/span.tsv"
    done
    million
    on_threads auto-million NaN kp gp --kernel auto
    for_study credit
    on_threads study-credit NaN kp "${study[@]}"
    cp "$california-sample.tsv" "$work/in.tsv"
    on_threads gp NaN kp gp
    sample 5000 "$california.tsv"
    on_threads gp-ard-sd NaN kp "${ard[@]}"
    friedman 100000
    on_threads krr-centers NaN kp "${nystrom[@]}"
    if suite_table spam; then
        on_threads svm-grid-spam NaN kp svm --gamma 0.02 --cost "$costs"
    fi
    if suite_table letter; then
        on_threads svm-grid-letter NaN kp svm --gamma 0.25 --cost "$costs"
        on_threads multinomial NaN kp linear --loss logistic --cost 1
    fi
} > "$work/threads.tsv"
"$build/programs/experiments/bench/loops" > "$work/loops.tsv"

for table in threads span loops; do
    cp "$work/$table.tsv" "$results/bench-$table.tsv"
    expand -t 16 "$work/$table.tsv"
done
