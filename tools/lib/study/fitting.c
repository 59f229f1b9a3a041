#include "study/fitting.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/predicted.h"
#include "stage/model_file.h"
#include "stage/transform.h"
#include "study/files.h"

Path file_of(const Candidate *candidate, const char *ending) {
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

Path calibrated_table(const Findings *findings, const Candidate *candidate) {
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

Path final_table(const Findings *findings, const Candidate *candidate) {
    if (has_closing_stage(findings))
        return file_of(candidate, "tsv");
    return calibrated_table(findings, candidate);
}

static char *fit_learner(const Findings *findings, Candidate *candidate, double seconds) {
    Words command = {0};
    for (size_t k = 0; k < candidate->command.count; k++)
        words_add(&command, candidate->command.at[k]);
    words_add_number(&command, "cv", (double)findings->folds);
    words_add_given(&command, "seed");
    words_add_given(&command, "weight");
    words_add_option(&command, "save", file_of(candidate, "model").text);
    words_add_option(&command, "report", file_of(candidate, "report.tsv").text);
    char *input = input_table(findings, candidate);
    char *error = step_try_within(
        command, (Step){input, file_of(candidate, "fitted.tsv").text, &candidate->remarks, false},
        seconds);
    FREE(input);
    return error;
}

char *fit_stages(const Findings *findings, Candidate *candidate, double seconds) {
    char *error = fit_learner(findings, candidate, seconds);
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
void publish_learner(const Findings *findings, const Candidate *candidate) {
    char *path = text_format("models/%s.model", candidate->name);
    FILE *file = file_create(path);
    Transform transform = {.method =
                               findings->scale == SCALE_LOG ? TRANSFORM_LOG : TRANSFORM_LOG1P};
    if (is_rescaled(findings))
        stage_save(&(Stage){&TRANSFORM, .state = &transform}, file);
    model_file_append(file, file_of(candidate, "model").text);
    if (is_rescaled(findings))
        model_file_append(file, file_of(candidate, "closing.model").text);
    file_finish(file, path);
    FREE(path);
}

char *bundle_model(const Findings *findings, const Candidate *candidate, const char *path) {
    Words conformal = command_of("conformal %s --save stages/conformal.model", task_flag(findings));
    words_add_number(&conformal, "level", findings->settings->level);
    char *no_intervals =
        step_try_and_free(conformal, (Step){calibrated_table(findings, candidate).text,
                                            file_of(candidate, "conformal.tsv").text, NULL, false});
    Words paths = {0};
    add_preparing_stages(findings, candidate->input, &paths);
    words_add(&paths, file_of(candidate, "model").text);
    if (findings->task.kind != PREDICTS_VALUES)
        words_add(&paths, saved_platt(findings, candidate).text);
    if (!no_intervals)
        words_add(&paths, "stages/conformal.model");
    if (has_closing_stage(findings))
        words_add(&paths, file_of(candidate, "closing.model").text);
    FILE *file = file_create(path);
    chain_bundle(file, &findings->target, paths.at, paths.count);
    file_finish(file, path);
    words_free(&paths);
    return no_intervals;
}
