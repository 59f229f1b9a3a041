// Model selection: fits every candidate, picks one by its out-of-fold score, and only then looks at
// the test rows.
#include "cli/pipe.h"
#include "study/phases/baseline.h"
#include "study/phases/fitting.h"

#include <math.h>
#include <omp.h>

// Under a time limit a model may take this share of what is left, which leaves enough to refit it.
static const double SHARE_OF_TIME = 1.0 / 3;

// The selection metric, on the scale that the models were fitted on.
static Estimate score_candidate(const Study *study, const Candidate *candidate, const char *flags,
                                const char *ending) {
    const Table *scores =
        step_read(score_command(study, flags), (StudyStep){.in = calibrated_table(study, candidate),
                                                           .out = file_of(candidate, ending)});
    return estimate_of(scores, selection_metric(study)->name);
}

static bool is_better(const Study *study, const Candidate *a, const Candidate *b) {
    return selection_metric(study)->sign * (a->cv - b->cv) < 0;
}

// There is no time limit until some model has been fitted.
static bool cross_validate(Study *study, Candidate *candidate) {
    const double now = omp_get_wtime(), left = study->best ? study->deadline - now : INFINITY;
    candidate->error = fit_candidate(study, candidate, now + SHARE_OF_TIME * left);
    if (!candidate->error)
        candidate->cv = score_candidate(study, candidate, "--cv", "cv-score.tsv").value;
    return !candidate->error;
}

// Half the rows handicap a model, so its score from two folds is not shown beside the others'.
static void screen_out(Study *study, Candidate *candidate) {
    words_add(&study->candidates.notes,
              phrase("To save time, %s was cross-validated on only two folds. It did not beat %s "
                     "there, so it was passed over.",
                     candidate->name, study->best->name));
    candidate->cv = NAN;
}

static void try_candidate(Study *study, Candidate *candidate) {
    candidate->is_screened &= study->best && !is_by_time(study) && !study->keeps_folds;
    if (!cross_validate(study, candidate))
        return;
    if (candidate->is_screened && is_better(study, candidate, study->best)) {
        candidate->is_screened = false;
        if (!cross_validate(study, candidate))
            return;
    }
    if (candidate->is_screened)
        screen_out(study, candidate);
    publish_learner(study, candidate);
    if (!study->best || is_better(study, candidate, study->best))
        study->best = candidate;
    size_t place = study->ranked_count++;
    for (; place > 0 && is_better(study, candidate, study->ranked[place - 1]); place--)
        study->ranked[place] = study->ranked[place - 1];
    study->ranked[place] = candidate;
}

const char *select_model(Study *study) {
    Candidates *all = &study->candidates;
    *all = candidates_for(study->settings, study->task.kind, study->loss, study->train_rows,
                          study->columns, study->features);
    Candidate *order[MOST_CANDIDATES];
    size_t count = 0;
    for (int are_screened = 0; are_screened <= 1; are_screened++)
        for (size_t k = 0; k < all->count; k++)
            if (all->at[k].is_screened == are_screened)
                order[count++] = all->at + k;
    for (size_t k = 0; k < count; k++) {
        note("model %zu of %zu: %s", k + 1, count, order[k]->name);
        try_candidate(study, order[k]);
    }
    return study->best ? NULL : all->at[0].error;
}

Estimate test_metric(const Study *study, const Candidate *candidate) {
    return score_candidate(study, candidate, "--ci", "measure.tsv");
}

static void test_candidate(const Study *study, Candidate *candidate) {
    candidate->scores = step_read(
        score_command(study, "--ci"),
        (StudyStep){.in = final_table(study, candidate), .out = file_of(candidate, "score.tsv")});
    candidate->test = is_transformed(study)
                          ? test_metric(study, candidate)
                          : estimate_of(candidate->scores, selection_metric(study)->name);
    const char *paired = phrase("--ci --against %s", calibrated_table(study, study->best));
    if (candidate != study->best)
        candidate->difference = score_candidate(study, candidate, paired, "gap.tsv");
}

// The constant with the least absolute error is the median, and not the mean.
static void test_median(Study *study) {
    const StudyStep step = {.in = file_of(&study->baseline, "median.tsv"),
                            .out = file_of(&study->baseline, "median-score.tsv")};
    save_baseline(TARGET_MEDIAN, study->split, study->settings, step.in);
    study->median_mae = estimate_of(step_read(score_command(study, "--ci"), step), "mae");
}

static void test_baseline(Study *study) {
    const Baseline constant = is_regression(study) ? TARGET_MEAN : CLASS_SHARES;
    Candidate *baseline = &study->baseline;
    *baseline =
        (Candidate){.name = "baseline",
                    .about = study->settings->exposure
                                 ? "gives every row the train rows' overall rate times its exposure"
                             : is_regression(study)
                                 ? "gives every row the constant that suits the train rows best"
                                 : "gives every row the classes' shares in the train rows",
                    .cv = NAN};
    Table *fitted = read_table_file(is_transformed(study) ? TRANSFORMED : SPLIT);
    save_baseline(constant, fitted, study->settings, calibrated_table(study, baseline));
    table_free(fitted);
    if (has_last_stage(study))
        save_baseline(constant, study->split, study->settings, final_table(study, baseline));
    test_candidate(study, baseline);
    if (is_regression(study))
        test_median(study);
}

void test_models(Study *study) {
    study->no_intervals = bundle_model(study, study->best, TESTED_MODEL);
    note("scoring the test rows");
    test_baseline(study);
    for (size_t k = 0; k < study->candidates.count; k++) {
        Candidate *candidate = &study->candidates.at[k];
        if (candidate->error)
            warn("%s could not be fitted: %s", candidate->name, candidate->error);
        else
            test_candidate(study, candidate);
    }
}
