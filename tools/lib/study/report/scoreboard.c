// How the candidates compare.
#include "study/report/report.h"

#include <math.h>

int lead_over(const Study *study, const Candidate *other) {
    const int sign = (other->difference.low > 0) - (other->difference.high < 0);
    return study->no_verdict ? 0 : sign * selection_metric(study)->sign;
}

static void write_row(Document *document, const Study *study, const Candidate *candidate) {
    static const char *const VERDICTS[] = {"better", "a tie", "worse"};
    const char *cv = isnan(candidate->cv) ? "" : shown(candidate->cv);
    const char *test = shown_estimate(candidate->test);
    if (candidate == study->best)
        put_cells(document, phrase(BOLD "%s" BOLD, candidate->name), cv, test, "", "recommended",
                  NULL);
    else
        put_cells(document, candidate->name, cv, test, shown_estimate(candidate->difference),
                  study->no_verdict ? "no verdict" : VERDICTS[1 + lead_over(study, candidate)],
                  NULL);
}

static void put_term(Document *document, const char *term, const char *meaning) {
    put_item(document, BOLD "%s" BOLD ": %s.", term, meaning);
}

static void write_terms(Document *document, const Study *study) {
    const char *folds = is_by_time(study) ? "stretches of time"
                        : study->key      ? "parts of whole groups"
                                          : "parts";
    const char *resampled = is_by_time(study) ? folds : study->key ? "whole groups" : "them";
    put_heading(document, 3, "Terms");
    put_term(document, selection_metric(study)->title, selection_metric(study)->meaning);
    put_term(document, "Cross-validated",
             phrase("the train rows were cut into %zu %s, and each was predicted from the %s. It "
                    "flatters a tuned model a little, as the tuning used the same parts",
                    study->folds, folds, is_by_time(study) ? "earlier ones" : "others"));
    put_item(document,
             BOLD "95%% interval" BOLD ", in brackets: how far the figure might move with other "
                  "test rows, found by resampling %s.",
             resampled);
    put_term(document, "Difference",
             "the model's test score less the recommended one's. Its interval is paired, that is, "
             "on the same resampled rows");
    if (!study->no_verdict)
        put_term(document, "A tie",
                 "that interval includes 0, so these rows do not tell the two apart");
    for (size_t k = 0; k < study->candidates.count; k++)
        put_term(document, study->candidates.at[k].name, study->candidates.at[k].about);
    put_term(document, study->baseline.name, study->baseline.about);
}

// The weaker models' warnings would only distract.
static void write_cautions(Document *document, const Study *study) {
    const Candidates *all = &study->candidates;
    const Candidate *best = study->best;
    Words own = {0}; // a model that encodes for itself repeats what encode said
    for (size_t k = 0; k < best->warnings.count; k++)
        if (!words_have(&study->warnings, best->warnings.at[k]))
            words_add(&own, best->warnings.at[k]);
    if (own.count > 0 || study->ranked_count < all->count)
        put_heading(document, 3, "Cautions");
    for (size_t k = 0; k < own.count; k++)
        put_item(document, "On fitting %s: %s.", best->name, own.at[k]);
    for (size_t k = 0; k < all->count; k++)
        if (all->at[k].error)
            put_item(document, "%s could not be fitted: %s.", all->at[k].name, all->at[k].error);
}

void write_scoreboard(Document *document, const Study *study) {
    const char *metric = selection_metric(study)->title;
    put_heading(document, 2, "Scoreboard");
    put_table(document, "lrrrl");
    put_cells(document, "model", phrase("cross-validated %s", metric), phrase("test %s", metric),
              "difference", "verdict", NULL);
    for (size_t k = 0; k < study->ranked_count; k++)
        write_row(document, study, study->ranked[k]);
    write_row(document, study, &study->baseline);
    put_figure(document, "plots/scoreboard.png", "Each model's test score");
    write_terms(document, study);
    write_cautions(document, study);
}
