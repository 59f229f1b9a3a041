#!/usr/bin/env bash
# report.sh RESULTS FIGURES [SET TITLE]...: writes the README of the results.
set -euo pipefail
results=$1 figures=$2
link=$(realpath -m --relative-to="$results" "$figures")
shift 2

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
    printf 'The fitted settings are in [fits.tsv](%s/fits.tsv).\n\n' "$1"
}

# by_model FILE COLUMN TEXT...: that column of a comparison, by table and model.
by_model() {
    [[ -f $results/$1 ]] || return 0
    caption "$1" "${@:3}"
    pick table model "$2" < "$results/$1" | keep "$2" '[-0-9].*' | rounded 4 | widen | markdown
    echo
}

cat << 'END'
# Results

`make all` writes this page, and every table and figure on it but for the last four sections, which
have their own targets. The methods are in [experiments/](../experiments/README.md), and the inputs'
checksums and library versions in [provenance.tsv](provenance.tsv). After a run, `stages/` holds
each intermediate table beside a `.cmd` file with the command that made it.

## Scoreboard

In long form, it is [scoreboard.tsv](scoreboard.tsv). The intervals describe the luck of the test
rows alone. Two of them can overlap although one model is reliably better: see the paired intervals.

END
figure scoreboard "Scoreboard"

while (($#)); do
    if [[ -f $results/$1/scoreboard.tsv ]]; then
        printf '## %s\n\n' "$(markdown text <<< "$2")"
        set_sections "$1"
    fi
    shift 2
done

printf '## Margins and a Gaussian process, in pictures\n\n'
figure blobs "A linear SVM on two blobs"
table moons.tsv "Accuracy on the fitted points of two moons."
figure moons "Linear and RBF SVMs on two moons"
figure gp-band "A one-dimensional GP"

printf '## A forecast\n\n'
table co2.tsv "A composed kernel on Mauna Loa's CO₂. Its 95% band is too narrow: see" \
    "[the study](../experiments/forecast/README.md)."
figure co2 "The forecast"
figure co2-terms "Each term of the kernel"

printf '## Calibration bounds\n\n'
table calibration-summary.tsv "The audit, as means over seeds at the smallest and largest train sizes;" \
    "violations are summed. Every run is in [calibration-audit.tsv](calibration-audit.tsv)."
figure bounds "The bounds and the audited fits"
table calibration-tight.tsv "Scores that are wrong by a hair all but attain each bound. For the logistic" \
    "loss, the 0–1 regret per unit of surrogate regret grows without limit, so no linear bound holds."
figure regrets "Conditional regrets"

printf '## Conformal coverage\n\n'
table coverage.tsv "The share of test rows that a 90% interval or set holds, over many splits."

printf '## The arena\n\n'
table arena-summary.tsv "From \`make arena\`: the Elo among TabArena's published methods, on 41 of its 51 tables and" \
    "one split of each, with a 95% interval over tables. The defaults of \`auto\` were developed with these tables" \
    "at hand: see [the method](../experiments/arena/README.md)."
figure arena "Elo against time"
by_model arena.tsv error "The errors: RMSE, 1 − AUC for two classes, or the log-loss for more. A blank is a fit that failed or was stopped."
by_model arena.tsv seconds "Seconds by the clock. Where CatBoost has no error above, it was stopped at its limit," \
    "so its time is a lower bound, and the ratios to it are upper bounds."
table arena-quantiles-summary.tsv "The deciles of \`gp --kernel auto --cv 5 | conformal --quantiles\` on the tables of values: their pinball loss" \
    "over that of CatBoost's \`MultiQuantile\`, as a geometric mean and at worst. \`large_gap\` is the greatest \`gap\` on a table of over 10,000 rows."
table arena-quantiles.tsv "Each table. \`gap\` is how far the worst decile is from its level, and \`coverage\` is that of the 90% interval."
table arena-published.tsv "The published methods, rated on the same tables. Their times are from other machines."

printf '## The suite\n\n'
table suite-summary.tsv "From \`make suite\`: each model's test error on real tables, as a ratio to the better of" \
    "CatBoost and LightGBM. The mean is geometric, and counts a ratio as 0.7 at best. The defaults of \`auto\` were" \
    "developed on these tables: see [the method](../experiments/suite/README.md)."
figure suite "Each model's ratio on each table"
by_model suite.tsv ratio "The ratios. Above 1 is a loss."
by_model suite.tsv error "The errors: RMSE, 1 − AUC for two classes, or the share of wrong labels for more."
by_model suite.tsv logloss "Log-loss, where the target is a class."
by_model suite.tsv coverage95 "The share of test values inside the 95% band."

printf '## Ten splits\n\n'
table repeats-summary.tsv "From \`make repeats\`: the GP less the boosted trees, over ten split seeds." \
    "Each split is in [repeats.tsv](repeats.tsv)."

printf '## What to try next\n\n'
table bench-suggest-summary.tsv "From \`make bench-suggest\`: the median regret of ten seeds with its 98% interval, the processor seconds a round," \
    "and BoTorch's over those. See [the method](../experiments/suggest/README.md)."

printf '## Speed\n\n'
table bench.tsv "From \`make bench\`. The ratio is the peer's time over ours, and the target is" \
    "the ratio that was aimed at. See [the method](../experiments/bench/README.md)."
table bench-summary.tsv "Their geometric mean and range. The yardsticks that are no peers are left out."
figure bench "Speed against the peers"
table bench-threads.tsv "Seconds on one thread and on two. The serial share follows from those, and the last column from that: it was not measured."
table bench-span.tsv "How finely \`gp --kernel auto\` divides its work: the seconds of all of it, of its longest chain, and of what it leaves OpenBLAS to share."
table bench-loops.tsv "Its heaviest loops on one thread, against \`dgemm\`."
table bench-scaling.tsv "Time and memory against rows, and one rank against two."
figure scaling "Time and memory against rows"
table bench-serving.tsv "Saved models of California: the seconds from starting \`predict\` to its answer for one row, and their ratio to the trees'." \
    "Then the rows a second of \`predict --stream\`, one at a time and from a file."
table bench-machine.tsv "Measured on this."
