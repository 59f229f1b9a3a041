#!/usr/bin/env bash
# Sourced by the scripts that write a report: Markdown for the tables and figures that exist.
# They set `results`, `figures`, and `link`, the way from the report to the figures.
: "${results:?}" "${figures:?}" "${link:?}"

# caption FILE TEXT...
caption() {
    printf '%s ([%s](%s))\n\n' "${*:2}" "${1##*/}" "$1"
}

# table FILE TEXT...
table() {
    [[ -f $results/$1 ]] || return 0
    caption "$@"
    rounded 4 < "$results/$1" | markdown
    echo
}

# label_table FILE TEXT...: not rounded, since a label may look like a number.
label_table() {
    [[ -f $results/$1 ]] || return 0
    caption "$@"
    markdown < "$results/$1"
    echo
}

# figure NAME DESCRIPTION
figure() {
    [[ -f $figures/$1.png ]] || return 0
    printf '![%s](%s/%s.png)\n\n' "$2" "$link" "$1"
}

# wide_scoreboard SET
wide_scoreboard() {
    printf 'Test rows; each value is followed by its 95%% bootstrap interval.\n\n'
    rounded 4 < "$results/$1/scoreboard.tsv" |
        awk -F '\t' -v OFS='\t' '{ print $2, $3, $4, $5 " (" $6 " to " $7 ")" }' | widen | markdown
    echo
}

# set_sections SET
set_sections() {
    wide_scoreboard "$1"
    table "$1/versus.tsv" "The GP less the boosted trees, on the same test rows, with a paired interval." \
        "An interval that includes 0 is a tie."
    table "$1/learning-curve.tsv" "Both, by the number of train rows."
    figure "learning-curve-$1" "Test error against train rows"
    figure "lengthscales-$1" "Learned length scales"
    table "$1/hinge.tsv" "Three linear SVMs. Only the two hinge objectives are comparable."
    table "$1/platt.tsv" "How well the probabilities are calibrated."
    figure "reliability-$1" "Reliability diagram"
    figure "histogram-$1" "Histogram of probabilities"
    table "$1/identity.tsv" "Kernel ridge against a GP with the same settings, from separate runs."
    figure "identity-$1" "Ridge against GP"
    table "$1/selection.tsv" "Cross-validation against marginal likelihood."
    figure "grid-$1" "Tuning grid"
    figure "predicted-$1" "Predicted against actual"
    label_table "$1/confusion.tsv" "The SVM's test rows, by actual class (rows) and predicted class (columns)."
    printf 'The fitted settings are in [fits.tsv](%s/fits.tsv).\n\n' "$1"
}
