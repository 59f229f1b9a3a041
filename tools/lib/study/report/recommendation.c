// Which model to use, how good it is, and how to apply it.
#include "numeric/array.h"
#include "stage/decide.h"
#include "study/report/report.h"

static double score_of(const Table *scores, const char *metric) {
    return estimate_of(scores, metric).value;
}

// Accuracy is no guide where one error costs more than the other.
static void write_costs(Document *document, const Study *study) {
    enum { TRUE_NEGATIVE, FALSE_POSITIVE, FALSE_NEGATIVE, TRUE_POSITIVE, OUTCOMES };
    double share[OUTCOMES];
    for (size_t k = 0; k < OUTCOMES; k++)
        share[k] = number_at(study->confusion, "n", k);
    scale_by(share, 1 / sum(share, OUTCOMES), OUTCOMES);
    const double ratio = study->settings->cost_ratio;
    put_paragraph(document,
                  "If a false alarm costs 1 and a miss %g, its decisions cost %s a row. Calling "
                  "every row positive costs %s, and calling none %s.",
                  ratio, shown(share[FALSE_POSITIVE] + ratio * share[FALSE_NEGATIVE]),
                  shown(share[TRUE_NEGATIVE] + share[FALSE_POSITIVE]),
                  shown(ratio * (share[FALSE_NEGATIVE] + share[TRUE_POSITIVE])));
}

static void write_verdict(Document *document, const Study *study) {
    static const char *const VERDICTS[] = {
        "The model is clearly worse than the baseline, and should not be used.",
        "These rows do not show that the model is any better than the baseline.",
        "The model is clearly better than the baseline."};
    if (study->no_verdict)
        put_paragraph(document, BOLD "No verdict" BOLD " is given on any comparison: %s.",
                      study->no_verdict);
    else if (study->leaks.columns.count > 0)
        put_paragraph(document,
                      BOLD "No verdict" BOLD " is given while the likely leak is in use.");
    else
        put_paragraph(document, "%s", VERDICTS[1 + lead_over(study, &study->baseline)]);
}

static void write_test_result(Document *document, const Study *study) {
    const Estimate test = study->best->test;
    const Candidate *baseline = &study->baseline;
    put_paragraph(document,
                  "On %s test rows, which had no part in any fit or in this choice, its " BOLD
                  "%s is %s" BOLD " (95%% interval %s). A baseline that %s has %s.",
                  shown_count(study->test_rows), selection_metric(study)->title,
                  shown_beside(test, test.value), shown_interval(test), baseline->about,
                  shown_beside(test, baseline->test.value));
    write_verdict(document, study);
    if (is_transformed(study) || has_log_link(study))
        put_paragraph(document,
                      "In the units of %s, its root mean squared error is %s, and that of the "
                      "%s is %s.",
                      study->settings->target, shown(score_of(study->scores, "rmse")),
                      has_log_link(study) ? "baseline" : "train rows' mean",
                      shown(score_of(baseline->scores, "rmse")));
    if (has_log_link(study))
        return; // the absolute error favours the median, which is often 0
    if (is_regression(study))
        put_paragraph(document,
                      "Its predictions are off by %s on average, and the train rows' median by %s.",
                      shown(score_of(study->scores, "mae")), shown(study->median_mae.value));
    else if (study->settings->cost_ratio != 1)
        write_costs(document, study);
    else
        put_paragraph(document,
                      "It names the right class for %.1f%% of the %s, and the commonest class is "
                      "right for %.1f%%.",
                      100 * score_of(study->scores, "accuracy"),
                      study->settings->weight ? "rows' weight" : "rows",
                      100 * score_of(baseline->scores, "accuracy"));
}

static const char *verdict_on_total(const Study *study) {
    const Estimate ratio = study->total_ratio;
    if (study->no_verdict)
        return "";
    if (ratio.low <= 1 && ratio.high >= 1)
        return " That includes 1, so these rows show no bias in the total.";
    // The interval has the luck of the test rows alone, but the train rows' total had its own.
    const double reach = ratio.value > 1 ? ratio.value - ratio.low : ratio.high - ratio.value;
    if (fabs(ratio.value - 1) <=
        reach * sqrt(1 + (double)study->test_rows / (double)study->train_rows))
        return " That just misses 1, by no more than the luck of the train rows could explain.";
    const double baseline = study->baseline_total_ratio;
    const bool is_shared = baseline >= ratio.low && baseline <= ratio.high;
    return phrase(" So " BOLD "the total is too %s" BOLD " on these rows.%s",
                  ratio.value > 1 ? "high" : "low",
                  is_shared
                      ? phrase(" The baseline's is too, at %s times, so the test rows differ from "
                               "the train rows: by drift, or by the luck of a few large values.",
                               shown_beside(ratio, baseline))
                      : "");
}

static void write_total(Document *document, const Study *study) {
    const Estimate ratio = study->total_ratio;
    if (isnan(ratio.value))
        return;
    put_paragraph(document,
                  "Over the test rows, the %ssum of " CODE "%s" CODE
                  " is %s times the actual total of %s (95%% interval %s).%s",
                  study->settings->weight ? "weighted " : "",
                  is_transformed(study) ? ".mean" : ".pred", shown_beside(ratio, ratio.value),
                  study->settings->target, shown_interval(ratio), verdict_on_total(study));
}

static void write_caveats(Document *document, const Study *study) {
    if (is_by_time(study))
        put_paragraph(document,
                      "One period may be easier than the next. On earlier stretches of time, in "
                      "cross-validation, its %s was %s.",
                      selection_metric(study)->title,
                      shown_beside(study->best->test, study->best->cv));
    size_t better = 0;
    for (size_t k = 0; k < study->ranked_count; k++)
        better += lead_over(study, study->ranked[k]) < 0;
    if (better > 0)
        put_paragraph(document,
                      "The test rows speak against this choice: %zu of the other models did "
                      "clearly better there. See the scoreboard before you rely on it.",
                      better);
}

static void write_interval_columns(Document *document, const Study *study) {
    const Estimate coverage = estimate_of(study->scores, "coverage");
    const double level = study->settings->level;
    const char *where = where_undercovered(study);
    put_item(document, "%s for %g%% of %s. On the test rows that was so for %.0f%%%s.%s",
             is_regression(study)
                 ? CODE ".low" CODE " and " CODE ".high" CODE " should hold the true value"
                 : CODE ".in=LABEL" CODE " marks a set of classes that should hold the true one",
             100 * level, study->settings->weight ? "the rows' weight" : "rows",
             100 * coverage.value,
             coverage.high < level ? ", so " BOLD "expect them to fall short" BOLD : "",
             where ? phrase(" They " BOLD "fall short" BOLD " %s; see Coverage.", where) : "");
}

static void write_output_columns(Document *document, const Study *study) {
    if (is_transformed(study)) {
        put_item(document,
                 CODE
                 ".pred" CODE
                 " is the predicted %s, as a median: a row is as likely to be above it as below.",
                 study->settings->target);
        put_item(document,
                 CODE ".mean" CODE " is the expected %s. " BOLD
                      "For a total, add up this column" BOLD ", as the sum of " CODE ".pred" CODE
                      " falls short.",
                 study->settings->target);
    } else if (has_log_link(study)) {
        put_item(
            document, CODE ".pred" CODE " is the expected %s%s. For a total, add up this column.",
            study->settings->target,
            study->settings->exposure ? phrase(", for the row's own %s", study->settings->exposure)
                                      : "");
    } else if (is_regression(study)) {
        put_item(document, CODE ".pred" CODE " is the predicted %s.", study->settings->target);
    } else if (has_two_classes(study)) {
        put_item(document,
                 CODE ".prob" CODE " is the probability that %s is '%s', the positive class.",
                 study->settings->target, positive_class(study));
        put_item(document, CODE ".class" CODE " is that label if the probability is %s or more.",
                 shown(threshold_for_costs(study->settings->cost_ratio)));
    } else {
        put_item(document, CODE ".class" CODE " is the likeliest class, and " CODE
                                ".prob=LABEL" CODE " the probability of each.");
    }
    if (!study->no_intervals)
        write_interval_columns(document, study);
    put_item(document, CODE ".caution" CODE " appears if a row has a value that is missing, unseen "
                            "or out of range, and names its column.");
}

static void write_usage(Document *document, const Study *study) {
    const char *best = CODE BEST_MODEL CODE, *tested = CODE TESTED_MODEL CODE;
    const Words from_csv = from_csv_command(false);
    const bool skips_lines = from_csv_command(true).count > from_csv.count;
    put_heading(document, 3, "Using it");
    if (study->no_refit)
        put_paragraph(document,
                      "%s is the model that was tested, as it could not be fitted again on all "
                      "rows: %s.",
                      best, study->no_refit);
    else
        put_paragraph(document,
                      "%s is that model fitted again, on %s %s rows. The one that saw only the "
                      "train rows, and gave this report's figures, is %s.",
                      best, study->best->is_sampled ? "a sample of all" : "all",
                      shown_count(study->refitted_rows), tested);
    put_paragraph(document,
                  "To apply it, run this in the study's folder. The new file needs the same "
                  "columns, and no target.%s%s",
                  study->settings->exposure
                      ? phrase(" Every new row needs its exposure, " BOLD "%s" BOLD
                               ", above 0; give it 1 to get a rate.",
                               study->settings->exposure)
                      : "",
                  skips_lines ? " The command drops no lines at its start or end, as was asked "
                                "for this file, since they may be data there."
                              : "");
    put_command(document,
                phrase("kp %s < new.csv | kp predict --load " BEST_MODEL, shell_line(&from_csv)));
    write_output_columns(document, study);
}

void write_recommendation(Document *document, const Study *study) {
    const Metric *metric = selection_metric(study);
    size_t compared = 0;
    for (size_t k = 0; k < study->ranked_count; k++)
        compared += !study->ranked[k]->is_screened;
    put_heading(document, 2, "Recommendation");
    const char *reason =
        compared == 1 ? "It was the only one to be fully cross-validated"
                      : phrase("Of the %zu that were fully cross-validated on the train rows, "
                               "it had the best %s",
                               compared, metric->title);
    put_paragraph(document, "The recommended model is " BOLD "%s" BOLD ", %s. %s. The %s is %s.",
                  study->best->name, study->best->about, reason, metric->title, metric->meaning);
    write_test_result(document, study);
    write_total(document, study);
    write_caveats(document, study);
    write_test_rows(document, study);
    write_usage(document, study);
}
