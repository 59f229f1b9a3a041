#!/usr/bin/env bash
# compare.sh TASK FOLDER RIVALS MODELS: a row for each model's fit in FOLDER, held against the rival
# with the least error, if there is one. TASK is regress, class or multiclass, and the last two are
# lists of words.
set -euo pipefail
shopt -s inherit_errexit
task=$1 folder=$2 rivals=$3 models=$4

# shellcheck source=experiments/lib/scoring.sh
source "${0%/*}/../lib/scoring.sh"
metric=$(metric_for accuracy)

# The model's error less the rival's, and its paired interval.
difference() {
    score "$1" --quiet --ci --against "$folder/$rival.tsv" | keep metric "$metric" | pick value low high |
        awk -v OFS='\t' 'NR > 1 { if (metric == "rmse") print; else print 0 - $1, 0 - $3, 0 - $2 }' metric="$metric"
}

# at_edge MODEL OPTION: whether the grid could be widened past the value that was picked.
at_edge() {
    pick "$2" < "$folder/$1.grid.tsv" | awk -v picked="$(fact "$2" "$folder/$1.report.tsv")" '
        NR > 1 { below += $1 < picked; above += $1 > picked }
        END { exit above && (below || picked == 1) }'
}

settings() {
    local report=$folder/$1.report.tsv
    case $1 in
    catboost | lightgbm) echo "version $(fact version "$report")" ;;
    xgboost-tuned)
        printf 'depth %s, %s trees' "$(fact depth "$report")" "$(fact trees "$report")"
        if at_edge "$1" depth || at_edge "$1" trees; then echo ', at an edge'; fi
        ;;
    *) echo NaN ;;
    esac
}

# Only the two models that race get a time by the clock.
timing() {
    local seconds=NaN
    [[ $1 != catboost && $1 != auto ]] || seconds=$(cost "$1" seconds)
    row "$seconds" "$(cost "$1" cpu_seconds)" "$(cost "$1" threads)"
}

# versus MODEL ERROR: the columns that compare it with the rival.
versus() {
    local ratio difference
    [[ $rival ]] || { row NaN NaN NaN NaN NaN && return; }
    ratio=$(awk -v error="$2" -v least="$least" 'BEGIN { print error == least ? 1 : error / least }')
    difference=$(difference "$1")
    row "$rival" "$ratio" "$difference"
}

ranking=$(for model in $rivals; do row "$(score "$model" | error "$metric")" "$model"; done | sort -g)
read -r least rival <<< "$ranking"

row task rows model error against ratio difference low high logloss coverage95 seconds cpu_seconds threads settings
for model in $models; do
    scores=$(score "$model")
    error=$(error "$metric" <<< "$scores")
    versus=$(versus "$model" "$error")
    timing=$(timing "$model")
    settings=$(settings "$model")
    row "$task" "$(count_rows "$model")" "$model" "$error" "$versus" \
        "$(fact logloss <<< "$scores")" "$(fact coverage95 <<< "$scores")" "$timing" "$settings"
done
