#!/usr/bin/env bash
# compare.sh TASK FOLDER RIVALS MODELS: a row for each model's fit in FOLDER, held against the rival
# with the least error. TASK is regress, class or multiclass, and the last two are lists of words.
set -euo pipefail
shopt -s inherit_errexit
task=$1 folder=$2 rivals=$3 models=$4

case $task in
regress) metric=rmse kind=regress ;;
class) metric=auc kind=class ;;
multiclass) metric=accuracy kind=class ;;
esac

# fact NAME [FILE...]: its first value among tables of names and values, or NaN.
fact() {
    awk -F '\t' -v name="$1" '$1 == name && !found++ { print $2 } END { if (!found) print "NaN" }' "${@:2}"
}

score() {
    kp score --task "$kind" "${@:2}" < "$folder/$1.tsv"
}

# From a table of scores.
error() {
    fact "$metric" | awk -v metric="$metric" '{ printf "%.10g\n", metric == "rmse" ? $1 : 1 - $1 }'
}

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

# A peer reports its own time, which leaves out starting Python and reading the table. Only the
# two models that race get a time by the clock.
timing() {
    local file=$folder/$1.time.tsv seconds=NaN
    [[ $1 != catboost && $1 != lightgbm ]] || file=$folder/$1.report.tsv
    [[ $1 != catboost && $1 != auto ]] || seconds=$(fact seconds "$file")
    printf '%s\t%s\t%s\n' "$seconds" "$(fact cpu_seconds "$file")" "$(fact threads "$file")"
}

row() {
    local IFS=$'\t'
    echo "$*"
}

ranking=$(for model in $rivals; do row "$(score "$model" | error)" "$model"; done | sort -g)
read -r least rival <<< "$ranking"

row task rows model error against ratio difference low high logloss coverage95 seconds cpu_seconds threads settings
for model in $models; do
    scores=$(score "$model")
    error=$(error <<< "$scores")
    ratio=$(awk -v error="$error" -v least="$least" 'BEGIN { print error == least ? 1 : error / least }')
    difference=$(difference "$model")
    timing=$(timing "$model")
    settings=$(settings "$model")
    row "$task" "$(($(wc -l < "$folder/$model.tsv") - 1))" "$model" "$error" "$rival" "$ratio" "$difference" \
        "$(fact logloss <<< "$scores")" "$(fact coverage95 <<< "$scores")" "$timing" "$settings"
done
