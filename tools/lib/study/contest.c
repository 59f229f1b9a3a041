// Fits every model, picks one by its out-of-fold score, and only then looks at the test rows.
#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "cli/tool.h"
#include "frame/predicted.h"
#include "study/baseline.h"
#include "study/files.h"
#include "study/fitting.h"

#include <math.h>

// Under a time limit a model may take this share of what is left, which leaves enough to refit it.
static const double SHARE_OF_TIME = 1.0 / 3;

static Table *score(const Findings *findings, Path in, const char *flags, Path out) {
    step_run_and_free(score_command(findings, flags), (Step){in.text, out.text, NULL, false});
    return read_table_file(out.text);
}

// On the scale that the models were fitted on.
static Estimate measure_candidate(const Findings *findings, const Candidate *candidate,
                                  const char *flags, const char *ending) {
    Table *scores =
        score(findings, calibrated_table(findings, candidate), flags, file_of(candidate, ending));
    const char *name = measure_for(findings)->name;
    const Estimate estimate = table_find(scores, "low")
                                  ? estimate_of(scores, name)
                                  : (Estimate){.value = number_named(scores, "value", name)};
    table_free(scores);
    return estimate;
}

static void try_candidate(Findings *findings, Candidate *candidate) {
    const Measure *measure = measure_for(findings);
    const double left = findings->best ? findings->deadline - seconds_now() : INFINITY;
    candidate->error = fit_stages(findings, candidate, SHARE_OF_TIME * left);
    if (candidate->error)
        return;
    publish_learner(findings, candidate);
    candidate->cv = measure_candidate(findings, candidate, "--cv", "cv-score.tsv").value;
    const double gain = findings->best ? candidate->cv - findings->best->cv : 0;
    if (!findings->best || (measure->is_gain ? gain > 0 : gain < 0))
        findings->best = candidate;
}

char *choose_best(Findings *findings) {
    Roster *roster = &findings->roster;
    *roster = roster_for(findings->task.kind, findings->train_rows, findings->features,
                         findings->settings->weight != NULL);
    if (option_given(tool_options(), "--models"))
        roster_keep(roster, option_names("--models"));
    if (isfinite(findings->deadline))
        roster_hurry(roster);
    for (size_t k = 0; k < roster->count; k++) {
        note("model %zu of %zu: %s", k + 1, roster->count, roster->at[k].name);
        try_candidate(findings, &roster->at[k]);
    }
    return findings->best ? NULL : text_copy(roster->at[0].error);
}

Estimate test_measure(const Findings *findings, const Candidate *candidate) {
    return measure_candidate(findings, candidate, "--ci", "measure.tsv");
}

static void test_candidate(const Findings *findings, Candidate *candidate) {
    candidate->scores =
        score(findings, final_table(findings, candidate), "--ci", file_of(candidate, "score.tsv"));
    candidate->test = is_rescaled(findings)
                          ? test_measure(findings, candidate)
                          : estimate_of(candidate->scores, measure_for(findings)->name);
    char *flags = text_format("--ci --against %s", calibrated_table(findings, findings->best).text);
    if (candidate != findings->best)
        candidate->gap = measure_candidate(findings, candidate, flags, "gap.tsv");
    FREE(flags);
}

// The constant with the least absolute error is the median, and not the mean.
static void test_median(Findings *findings) {
    const Path table = file_of(&findings->baseline, "median.tsv");
    save_median(findings->split, table.text);
    Table *scores =
        score(findings, table, "--ci", file_of(&findings->baseline, "median-score.tsv"));
    findings->median_error = estimate_of(scores, "mae");
    table_free(scores);
}

static void test_baseline(Findings *findings) {
    const int kind = findings->task.kind;
    Candidate *baseline = &findings->baseline;
    *baseline = (Candidate){.name = "baseline", .sample = SIZE_MAX, .cv = NAN};
    Table *fitted = read_table_file(is_rescaled(findings) ? TRANSFORMED : SPLIT);
    const Path calibrated = calibrated_table(findings, baseline),
               final = final_table(findings, baseline);
    save_baseline(fitted, kind, calibrated.text);
    if (!text_equals(final.text, calibrated.text))
        save_baseline(findings->split, kind, final.text);
    table_free(fitted);
    test_candidate(findings, baseline);
    if (kind == PREDICTS_VALUES)
        test_median(findings);
}

void hold_contest(Findings *findings) {
    const char *error = choose_best(findings);
    if (error)
        fail("%s", error);
    findings->no_intervals = bundle_model(findings, findings->best, TESTED_MODEL);
    note("scoring the test rows");
    test_baseline(findings);
    Roster *roster = &findings->roster;
    for (Candidate *candidate = roster->at; candidate < roster->at + roster->count; candidate++)
        if (candidate->error)
            warn("%s could not be fitted: %s", candidate->name, candidate->error);
        else
            test_candidate(findings, candidate);
}
