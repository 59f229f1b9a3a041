// Fits every model, picks one by its out-of-fold score, and only then looks at the test rows.
#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "frame/predicted.h"
#include "stage/model_file.h"
#include "stage/transform.h"
#include "study/baseline.h"
#include "study/files.h"
#include "study/findings.h"

#include <math.h>

typedef struct {
    char text[80];
} Path;

static Path file_of(const Candidate *candidate, const char *ending) {
    Path path;
    snprintf(path.text, sizeof path.text, "stages/models/%s.%s", candidate->name, ending);
    return path;
}

static Path saved_platt(const Findings *findings, const Candidate *candidate) {
    Path path = {"models/platt.model"};
    if (findings->task.kind != PREDICTS_TWO_CLASSES || !text_equals(candidate->name, "rbf-svm"))
        snprintf(path.text, sizeof path.text, "models/platt-%s.model", candidate->name);
    return path;
}

// The table after the learner and its calibration, on which conformal is fitted.
static Path calibrated_table(const Findings *findings, const Candidate *candidate) {
    return file_of(candidate,
                   findings->task.kind == PREDICTS_VALUES ? "fitted.tsv" : "calibrated.tsv");
}

// A last stage, which gives the user's own units or a decision.
static bool has_closing_stage(const Findings *findings) {
    return is_rescaled(findings) || findings->task.kind == PREDICTS_TWO_CLASSES;
}

static Words closing_command(const Findings *findings) {
    if (is_rescaled(findings))
        return command_of("transform --method %s --undo", SCALE_NAMES[findings->scale]);
    Words command = command_of("decide");
    words_add_given(&command, "cost-ratio");
    return command;
}

static Path final_table(const Findings *findings, const Candidate *candidate) {
    if (has_closing_stage(findings))
        return file_of(candidate, "tsv");
    return calibrated_table(findings, candidate);
}

static char *fit_learner(const Findings *findings, Candidate *candidate) {
    Words command = {0};
    for (size_t k = 0; k < candidate->command.count; k++)
        words_add(&command, candidate->command.at[k]);
    words_add_number(&command, "cv", (double)findings->folds);
    words_add_given(&command, "seed");
    words_add_option(&command, "save", file_of(candidate, "model").text);
    words_add_option(&command, "report", file_of(candidate, "report.tsv").text);
    char *input = input_table(findings, candidate);
    char *error = step_try_and_free(
        command, (Step){input, file_of(candidate, "fitted.tsv").text, &candidate->remarks, false});
    free(input);
    return error;
}

static char *fit_stages(const Findings *findings, Candidate *candidate) {
    char *error = fit_learner(findings, candidate);
    const Path calibrated = calibrated_table(findings, candidate);
    if (!error && findings->task.kind != PREDICTS_VALUES)
        error = step_try_and_free(
            command_of("platt --save %s", saved_platt(findings, candidate).text),
            (Step){file_of(candidate, "fitted.tsv").text, calibrated.text, NULL, false});
    if (error || !has_closing_stage(findings))
        return error;
    Words closing = closing_command(findings);
    words_add_option(&closing, "save", file_of(candidate, "closing.model").text);
    return step_try_and_free(closing,
                             (Step){calibrated.text, file_of(candidate, "tsv").text, NULL, false});
}

// Whatever loads it gets predictions in the target's own units. Its transform has no fingerprint,
// so that it can follow the stages that prepare the features.
static void publish_learner(const Findings *findings, const Candidate *candidate) {
    char *path = text_format("models/%s.model", candidate->name);
    FILE *file = file_create(path);
    Transform transform = {.method =
                               findings->scale == SCALE_LOG ? TRANSFORM_LOG : TRANSFORM_LOG1P};
    if (is_rescaled(findings))
        stage_save(&(Stage){TRANSFORM, .state = &transform}, file);
    model_file_append(file, file_of(candidate, "model").text);
    if (is_rescaled(findings))
        model_file_append(file, file_of(candidate, "closing.model").text);
    file_finish(file, path);
    free(path);
}

static Table *score(const Findings *findings, Path in, const char *flags, Path out) {
    step_run_and_free(command_of("score %s %s", task_flag(findings), flags),
                      (Step){in.text, out.text, NULL, false});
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
    candidate->error = fit_stages(findings, candidate);
    if (candidate->error)
        return;
    publish_learner(findings, candidate);
    candidate->cv = measure_candidate(findings, candidate, "--cv", "cv-score.tsv").value;
    const double gain = findings->best ? candidate->cv - findings->best->cv : 0;
    if (!findings->best || (measure->is_gain ? gain > 0 : gain < 0))
        findings->best = candidate;
}

static void test_candidate(const Findings *findings, Candidate *candidate) {
    candidate->scores =
        score(findings, final_table(findings, candidate), "--ci", file_of(candidate, "score.tsv"));
    candidate->test = is_rescaled(findings)
                          ? measure_candidate(findings, candidate, "--ci", "log-score.tsv")
                          : estimate_of(candidate->scores, measure_for(findings)->name);
    char *flags = text_format("--ci --against %s", calibrated_table(findings, findings->best).text);
    if (candidate != findings->best)
        candidate->gap = measure_candidate(findings, candidate, flags, "gap.tsv");
    free(flags);
}

static void test_baseline(Findings *findings) {
    Candidate *baseline = &findings->baseline;
    *baseline = (Candidate){.name = "baseline", .sample = SIZE_MAX, .cv = NAN};
    Table *fitted = read_table_file(is_rescaled(findings) ? TRANSFORMED : SPLIT);
    save_baseline(fitted, findings->task.kind, calibrated_table(findings, baseline).text);
    if (has_closing_stage(findings))
        save_baseline(findings->split, findings->task.kind, final_table(findings, baseline).text);
    table_free(fitted);
    test_candidate(findings, baseline);
}

static void bundle_best(Findings *findings) {
    const Candidate *best = findings->best;
    Words conformal = command_of("conformal %s --save stages/conformal.model", task_flag(findings));
    words_add_number(&conformal, "level", findings->settings->level);
    findings->no_intervals =
        step_try_and_free(conformal, (Step){calibrated_table(findings, best).text,
                                            file_of(best, "conformal.tsv").text, NULL, false});
    Words paths = {0};
    add_preparing_stages(findings, best->input, &paths);
    words_add(&paths, file_of(best, "model").text);
    if (findings->task.kind != PREDICTS_VALUES)
        words_add(&paths, saved_platt(findings, best).text);
    if (!findings->no_intervals)
        words_add(&paths, "stages/conformal.model");
    if (has_closing_stage(findings))
        words_add(&paths, file_of(best, "closing.model").text);
    FILE *file = file_create("best.model");
    chain_bundle(file, &findings->target, paths.at, paths.count);
    file_finish(file, "best.model");
    words_free(&paths);
}

void hold_contest(Findings *findings) {
    Roster *roster = &findings->roster;
    *roster = roster_for(findings->task.kind, findings->train_rows, findings->features);
    for (size_t k = 0; k < roster->count; k++) {
        note("model %zu of %zu: %s", k + 1, roster->count, roster->at[k].name);
        try_candidate(findings, &roster->at[k]);
    }
    if (!findings->best)
        fail("%s", roster->at[0].error);
    bundle_best(findings);
    note("scoring the test rows");
    test_baseline(findings);
    for (Candidate *candidate = roster->at; candidate < roster->at + roster->count; candidate++)
        if (candidate->error)
            warn("%s could not be fitted: %s", candidate->name, candidate->error);
        else
            test_candidate(findings, candidate);
}
