# Functions for a script that scores the timed fits to one table. That script sets `task`, which is
# regress, class or multiclass, and `folder`, which holds the fits.
# shellcheck shell=bash disable=SC2154

row() {
    local IFS=$'\t'
    echo "$*"
}

# fact NAME [FILE...]: its first value among tables of names and values, or NaN.
fact() {
    awk -F '\t' -v name="$1" '$1 == name && !found++ { print $2 } END { if (!found) print "NaN" }' "${@:2}"
}

# count_rows STAGE
count_rows() {
    echo $(($(wc -l < "$folder/$1.tsv") - 1))
}

# score MODEL [OPTION...]
score() {
    kp score --task "${task#multi}" "${@:2}" < "$folder/$1.tsv"
}

# metric_for MULTICLASS_METRIC: the one that judges this task.
metric_for() {
    case $task in
    regress) echo rmse ;;
    class) echo auc ;;
    multiclass) echo "$1" ;;
    esac
}

# error METRIC: from a table of scores, and turned so that less is better.
error() {
    fact "$1" | awk -v metric="$1" '$1 == "NaN" { print; next } { printf "%.10g\n", metric ~ /auc|accuracy/ ? 1 - $1 : $1 }'
}

# cost MODEL NAME: seconds, cpu_seconds, threads or megabytes. A peer that finished reports its own
# time, which leaves out starting Python and reading the table.
cost() {
    local own_report=()
    [[ $1 != @(catboost|lightgbm) || ! -s $folder/$1.tsv ]] || own_report=("$folder/$1.report.tsv")
    fact "$2" "${own_report[@]}" "$folder/$1.time.tsv"
}
