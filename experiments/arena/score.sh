#!/usr/bin/env bash
# score.sh TASK FOLDER MODEL...: a row for each model's fit in FOLDER, with its error as TabArena
# defines it, and its cost. A fit that is empty, or that `kp score` refuses, has failed. One that
# failed, or was stopped at its time limit, has no error.
set -euo pipefail
shopt -s inherit_errexit
task=$1 folder=$2 models=("${@:3}")

# shellcheck source=experiments/lib/scoring.sh
source "${0%/*}/../lib/scoring.sh"
metric=$(metric_for logloss)

# CatBoost's time counts as at least this, so that a fraction of a second cannot make a large ratio.
LEAST_SECONDS=2

# peer_fact MODEL NAME: from CatBoost's report, or NaN for any other model.
peer_fact() {
    if [[ $1 == catboost && -s $folder/$1.tsv ]]; then fact "$2" "$folder/$1.report.tsv"; else echo NaN; fi
}

# outcome MODEL: its status and its error.
outcome() {
    local scores
    if [[ $(peer_fact "$1" stopped) == 1 ]]; then
        row stopped NaN
    elif [[ -s $folder/$1.tsv ]] && scores=$(score "$1"); then
        row finished "$(error "$metric" <<< "$scores")"
    else
        row failed NaN
    fi
}

# time_ratio SECONDS
time_ratio() {
    [[ " ${models[*]} " == *' catboost '* && -s $folder/catboost.tsv ]] || { echo NaN && return; }
    awk -v ours="$1" -v peer="$(cost catboost seconds)" -v least="$LEAST_SECONDS" \
        'BEGIN { printf "%.2f\n", ours / (peer < least ? least : peer) }'
}

row task rows model status error seconds time_ratio cpu_seconds threads megabytes version
for model in "${models[@]}"; do
    seconds=$(cost "$model" seconds)
    row "$task" "$(count_rows split)" "$model" "$(outcome "$model")" "$seconds" "$(time_ratio "$seconds")" \
        "$(cost "$model" cpu_seconds)" "$(cost "$model" threads)" "$(cost "$model" megabytes)" "$(peer_fact "$model" version)"
done
