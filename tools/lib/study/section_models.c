// Which model to use, and how the others compare.
#include "base/memory.h"
#include "base/text.h"
#include "frame/predicted.h"
#include "numeric/array.h"
#include "stage/decide.h"
#include "study/files.h"
#include "study/sections.h"

#include <math.h>

static const char *baseline_rule(const Findings *findings) {
    return findings->task.kind == PREDICTS_VALUES
               ? "gives every row the constant that suits the train rows best"
               : "gives every row the classes' shares in the train rows";
}

// 1 if the recommended model is clearly the better, −1 if the other is, and otherwise 0.
static int lead_over(const Findings *findings, const Candidate *other) {
    if (findings->no_verdict)
        return 0;
    const int sign = (other->gap.low > 0) - (other->gap.high < 0);
    return measure_for(findings)->is_gain ? -sign : sign;
}

// Accuracy is no guide where one error costs more than the other.
static void write_costs(Document *document, const Findings *findings) {
    enum { HIT_NEGATIVE, FALSE_ALARM, MISS, HIT };
    double n[4];
    for (size_t k = 0; k < LENGTH(n); k++)
        n[k] = number_at(findings->confusion, "n", k);
    scale_by(n, 1 / sum(n, LENGTH(n)), LENGTH(n));
    const double ratio = findings->settings->cost_ratio;
    put_paragraph(document,
                  "If a false alarm costs 1 and a miss %g, its decisions cost %s a row. Calling "
                  "every row positive costs %s, and calling none %s.",
                  ratio, shown(n[FALSE_ALARM] + ratio * n[MISS]).text,
                  shown(n[HIT_NEGATIVE] + n[FALSE_ALARM]).text,
                  shown(ratio * (n[MISS] + n[HIT])).text);
}

static void write_verdict(Document *document, const Findings *findings) {
    static const char *const VERDICTS[] = {
        "The model is clearly worse than the baseline, and should not be used.",
        "These rows do not show that the model is any better than the baseline.",
        "The model is clearly better than the baseline."};
    if (findings->no_verdict)
        put_paragraph(document, BOLD "No verdict" BOLD " is given on any comparison: %s.",
                      findings->no_verdict);
    else if (findings->leaks.columns.count > 0)
        put_paragraph(document,
                      BOLD "No verdict" BOLD " is given while the likely leak is in use.");
    else
        put_paragraph(document, "%s", VERDICTS[1 + lead_over(findings, &findings->baseline)]);
}

static void write_test_result(Document *document, const Findings *findings) {
    const Measure *measure = measure_for(findings);
    const Estimate own = findings->best->test;
    const Table *baseline = findings->baseline.scores;
    put_paragraph(document,
                  "On %s test rows, which had no part in any fit or in this choice, its " BOLD
                  "%s is %s" BOLD " (95%% interval %s to %s). A baseline that %s has %s.",
                  shown_count(findings->test_rows).text, measure->title,
                  shown_within(own, own.value).text, shown_within(own, own.low).text,
                  shown_within(own, own.high).text, baseline_rule(findings),
                  shown_within(own, findings->baseline.test.value).text);
    write_verdict(document, findings);
    if (is_rescaled(findings))
        put_paragraph(document,
                      "In the units of %s, its root mean squared error is %s, and that of the "
                      "train rows' mean is %s.",
                      findings->settings->target,
                      shown(estimate_of(findings->scores, "rmse").value).text,
                      shown(estimate_of(baseline, "rmse").value).text);
    if (findings->task.kind == PREDICTS_VALUES)
        put_paragraph(document,
                      "Its predictions are off by %s on average, and the train rows' median by %s.",
                      shown(estimate_of(findings->scores, "mae").value).text,
                      shown(findings->median_error.value).text);
    else if (findings->settings->cost_ratio != 1)
        write_costs(document, findings);
    else
        put_paragraph(document,
                      "It names the right class for %.1f%% of the %s, and the commonest class is "
                      "right for %.1f%%.",
                      100 * estimate_of(findings->scores, "accuracy").value,
                      findings->settings->weight ? "rows' weight" : "rows",
                      100 * estimate_of(baseline, "accuracy").value);
}

static void write_doubts(Document *document, const Findings *findings) {
    if (is_in_time(findings))
        put_paragraph(document,
                      "One period may be easier than the next. On earlier stretches of time, in "
                      "cross-validation, its %s was %s.",
                      measure_for(findings)->title,
                      shown_within(findings->best->test, findings->best->cv).text);
    size_t better = 0;
    for (const Candidate *c = findings->roster.at; c < findings->roster.at + findings->roster.count;
         c++)
        better += !c->error && lead_over(findings, c) < 0;
    if (better > 0)
        put_paragraph(document,
                      "The test rows speak against this choice: %zu of the other models did "
                      "clearly better there. See the scoreboard before you rely on it.",
                      better);
}

static void write_bounds(Document *document, const Findings *findings) {
    const Estimate held = estimate_of(findings->scores, "coverage");
    const double level = findings->settings->level;
    put_item(document, "%s for %g%% of %s. On the test rows that was so for %.0f%%%s.",
             findings->task.kind == PREDICTS_VALUES
                 ? CODE ".low" CODE " and " CODE ".high" CODE " should hold the true value"
                 : CODE ".in=LABEL" CODE " marks a set of classes that should hold the true one",
             100 * level, findings->settings->weight ? "the rows' weight" : "rows",
             100 * held.value,
             held.high < level ? ", so " BOLD "expect them to fall short" BOLD : "");
}

static void write_outputs(Document *document, const Findings *findings) {
    const int kind = findings->task.kind;
    if (kind == PREDICTS_VALUES)
        put_item(document, CODE ".pred" CODE " is the predicted %s.", findings->settings->target);
    if (kind == PREDICTS_TWO_CLASSES) {
        put_item(document,
                 CODE ".prob" CODE " is the probability that %s is '%s', the positive class.",
                 findings->settings->target, positive_label_of(findings));
        put_item(document, CODE ".class" CODE " is that label if the probability is %s or more.",
                 shown(threshold_for_costs(findings->settings->cost_ratio)).text);
    }
    if (kind == PREDICTS_MANY_CLASSES)
        put_item(document, CODE ".class" CODE " is the likeliest class, and " CODE
                                ".prob=LABEL" CODE " the probability of each.");
    if (!findings->no_intervals)
        write_bounds(document, findings);
    put_item(document, CODE ".caution" CODE " appears if a row has a value that is missing, unseen "
                            "or out of range, and names its column.");
}

static void write_use(Document *document, const Findings *findings) {
    put_heading(document, 3, "Using it");
    if (findings->no_refit)
        put_paragraph(document,
                      CODE BEST_MODEL CODE " is the model that was tested, as it could "
                                           "not be fitted again on all rows: %s.",
                      findings->no_refit);
    else
        put_paragraph(
            document,
            CODE BEST_MODEL CODE
            " is that model fitted again, on %s %s rows. The one "
            "that saw only the train rows, and gave this report's figures, is " CODE TESTED_MODEL
                CODE ".",
            findings->best->sample == SIZE_MAX ? "all" : "a sample of all",
            shown_count(findings->refitted_rows).text);
    put_paragraph(
        document,
        "To apply it, run this in the study's folder. The new file needs the "
        "same columns, and no target.%s",
        drops_lines()
            ? " The command drops no lines at "
              "its start or end, as was asked for this file, since they may be data there."
            : "");
    Words reading = format_command();
    char *flags = words_for_shell(&reading),
         *line = text_format("kp %s < new.csv | kp predict --load " BEST_MODEL, flags);
    put_command(document, line);
    write_outputs(document, findings);
    FREE(line);
    FREE(flags);
    words_free(&reading);
}

void write_recommendation(Document *document, const Findings *findings) {
    const Measure *measure = measure_for(findings);
    const Candidate *ranked[MOST_CANDIDATES];
    put_heading(document, 2, "Recommendation");
    put_paragraph(document,
                  "The recommended model is " BOLD "%s" BOLD
                  ", %s. Of the %zu that were fitted, it had the best %s in "
                  "cross-validation on the train rows. The %s is %s.",
                  findings->best->name, findings->best->about, rank_candidates(findings, ranked),
                  measure->title, measure->title, measure->meaning);
    write_test_result(document, findings);
    write_doubts(document, findings);
    write_rows(document, findings);
    write_use(document, findings);
}

static void write_row(Document *document, const Findings *findings, const Candidate *candidate) {
    static const char *const VERDICTS[] = {"better", "a tie", "worse"};
    const bool is_best = candidate == findings->best;
    put_cell(document, is_best ? BOLD "%s" BOLD : "%s", candidate->name);
    put_cell(document, "%s", isnan(candidate->cv) ? "" : shown(candidate->cv).text);
    put_estimate(document, candidate->test);
    if (is_best)
        put_cell(document, "%s", "");
    else
        put_estimate(document, candidate->gap);
    put_cell(document, "%s",
             is_best                ? "recommended"
             : findings->no_verdict ? "no verdict"
                                    : VERDICTS[1 + lead_over(findings, candidate)]);
}

static void write_terms(Document *document, const Findings *findings) {
    const Measure *measure = measure_for(findings);
    put_heading(document, 3, "Terms");
    put_item(document, BOLD "%s" BOLD ": %s.", measure->title, measure->meaning);
    put_item(document,
             BOLD "Cross-validated" BOLD ": the train rows were cut into %zu %s. It flatters a "
                  "tuned model a little, as the tuning used the same parts.",
             findings->folds,
             is_in_time(findings)
                 ? "stretches of time, and each was predicted from the earlier ones"
             : findings->respected ? "parts of whole groups, and each was predicted from the others"
                                   : "parts, and each was predicted from the others");
    put_item(document,
             BOLD "95%% interval" BOLD ", in brackets: how far the figure might move with other "
                  "test rows, found by resampling %s.",
             is_in_time(findings)  ? "stretches of time"
             : findings->respected ? "whole groups"
                                   : "them");
    put_item(document,
             BOLD "Difference" BOLD ": the model's test score less the recommended one's. Its "
                  "interval is paired, that is, on the same resampled rows.");
    if (!findings->no_verdict)
        put_item(document,
                 BOLD "A tie" BOLD
                      ": that interval includes 0, so these rows do not tell the two apart.");
    for (const Candidate *c = findings->roster.at; c < findings->roster.at + findings->roster.count;
         c++)
        put_item(document, BOLD "%s" BOLD ": %s.", c->name, c->about);
    put_item(document, BOLD "baseline" BOLD ": %s.", baseline_rule(findings));
}

// The weaker models' warnings would only distract.
static void write_cautions(Document *document, const Findings *findings) {
    const Roster *roster = &findings->roster;
    const Candidate *best = findings->best, *ranked[MOST_CANDIDATES];
    if (best->remarks.count > 0 || rank_candidates(findings, ranked) < roster->count)
        put_heading(document, 3, "Cautions");
    for (size_t k = 0; k < best->remarks.count; k++)
        put_item(document, "On fitting %s: %s.", best->name, best->remarks.at[k]);
    for (const Candidate *c = roster->at; c < roster->at + roster->count; c++)
        if (c->error)
            put_item(document, "%s could not be fitted: %s.", c->name, c->error);
}

void write_scoreboard(Document *document, const Findings *findings) {
    const char *title = measure_for(findings)->title;
    put_heading(document, 2, "Scoreboard");
    put_table(document, "lrrrl");
    put_cell(document, "model");
    put_cell(document, "cross-validated %s", title);
    put_cell(document, "test %s", title);
    put_cell(document, "difference");
    put_cell(document, "verdict");
    const Candidate *ranked[MOST_CANDIDATES];
    for (size_t k = 0, count = rank_candidates(findings, ranked); k < count; k++)
        write_row(document, findings, ranked[k]);
    write_row(document, findings, &findings->baseline);
    put_figure(document, "plots/scoreboard.png", "Each model's test score");
    write_terms(document, findings);
    write_cautions(document, findings);
}
