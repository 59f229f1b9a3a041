#!/usr/bin/env bash
# serving.sh TABLE RESULT: how soon saved models of the table answer a row, and how many a second.
set -euo pipefail
shopt -s inherit_errexit
table=$1 result=$2

# shellcheck source=experiments/bench/timing.sh
source "${0%/*}/timing.sh"

ONE_BY_ONE=2000

head -n 2 "$table" > "$work/one.tsv"
mapfile -t -n $((ONE_BY_ONE + 1)) lines < "$table"

first_row() {
    timed "$work/one.tsv" kp predict --load "$work/$1.model" | cut -f 1
}

# The header's answer shows that the model has been loaded.
one_by_one() {
    local line start
    coproc kp predict --stream --load "$work/$1.model" 2> /dev/null
    for line in "${lines[@]}"; do
        printf '%s\n' "$line" >&"${COPROC[1]}"
        read -r _ <&"${COPROC[0]}"
        start=${start:-$EPOCHREALTIME}
    done
    awk "BEGIN { printf \"%.0f\", $ONE_BY_ONE / (${EPOCHREALTIME/,/.} - ${start/,/.}) }"
}

from_file() {
    timed "$table" kp predict --stream --load "$work/$1.model" |
        awk -v rows="$(($(wc -l < "$table") - 1))" '{ printf "%.0f", rows / $1 }'
}

kp fit --save "$work/auto.model" gp --kernel auto < "$table" > /dev/null
kp fit --save "$work/trees.model" trees < "$table" > /dev/null
kp fit --save "$work/linear.model" linear < "$table" > /dev/null

of_trees=$(first_row trees)
{
    row model first_row ratio one_by_one from_file processor
    for model in trees auto linear; do
        seconds=$of_trees
        [[ $model == trees ]] || seconds=$(first_row "$model")
        row "$model" "$seconds" "$(calculate "$seconds / $of_trees")" "$(one_by_one "$model")" "$(from_file "$model")" \
            "$(lscpu | sed -n 's/^Model name: *//p' | head -n 1), $(nproc) cores"
    done
} > "$work/serving.tsv"
cp "$work/serving.tsv" "$result"
expand -t 12 "$result"
