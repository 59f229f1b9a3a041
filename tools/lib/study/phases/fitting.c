#include "study/phases/fitting.h"

#include "stage/model_file.h"
#include "stage/transform.h"

#define CONFORMAL_MODEL "stages/conformal.model"

const char *file_of(const Candidate *candidate, const char *ending) {
    return phrase("stages/models/%s.%s", candidate->name, ending);
}

static const char *platt_model(const Candidate *candidate) {
    return phrase("models/platt-%s.model", candidate->name);
}

bool has_last_stage(const Study *study) {
    return is_transformed(study) || has_two_classes(study);
}

const char *calibrated_table(const Study *study, const Candidate *candidate) {
    return file_of(candidate, is_regression(study) ? "fitted.tsv" : "calibrated.tsv");
}

const char *final_table(const Study *study, const Candidate *candidate) {
    return has_last_stage(study) ? file_of(candidate, "tsv") : calibrated_table(study, candidate);
}

static Words learner_command(const Study *study, const Candidate *candidate) {
    Words command = words_of(candidate->command);
    if (candidate->input == FROM_TYPED)
        add_reading_options(study, &command);
    add_number(&command, "--cv", candidate->is_screened ? 2 : (double)study->folds);
    add_given(&command, "--seed");
    add_given(&command, "--weight");
    add_given(&command, "--exposure");
    add_option(&command, "--save", file_of(candidate, "model"));
    add_option(&command, "--report", file_of(candidate, "report.tsv"));
    return command;
}

static Words last_stage_command(const Study *study, const Candidate *candidate) {
    const char *undo = phrase("transform --method %s --undo", SCALE_NAMES[study->scale]);
    Words command = words_of(is_transformed(study) ? undo : "decide");
    if (has_two_classes(study))
        add_given(&command, "--cost-ratio");
    add_option(&command, "--save", file_of(candidate, "closing.model"));
    return command;
}

const char *fit_candidate(const Study *study, Candidate *candidate, double deadline) {
    const char *fitted = file_of(candidate, "fitted.tsv");
    const char *calibrated = calibrated_table(study, candidate);
    const StudyStep fit = {.in = input_table(study, candidate),
                           .out = fitted,
                           .warnings = &candidate->warnings,
                           .deadline = deadline};
    const char *error = step_try(learner_command(study, candidate), fit);
    if (!error && !is_regression(study))
        error = step_try(words_of(phrase("platt --save %s", platt_model(candidate))),
                         (StudyStep){.in = fitted, .out = calibrated});
    if (!error && has_last_stage(study))
        error = step_try(last_stage_command(study, candidate),
                         (StudyStep){.in = calibrated, .out = final_table(study, candidate)});
    return error;
}

// The file predicts in the target's own units. Its transform has no fingerprint, so that it may
// follow the stages that prepare the features.
void publish_learner(const Study *study, const Candidate *candidate) {
    const char *path = phrase("models/%s.model", candidate->name);
    FILE *file = file_create(path);
    Transform transform = {.method = study->scale == SCALE_LOG ? TRANSFORM_LOG : TRANSFORM_LOG1P};
    if (is_transformed(study))
        stage_save(&(Stage){.type = &TRANSFORM, .state = &transform}, file);
    model_file_append(file, file_of(candidate, "model"));
    if (is_transformed(study))
        model_file_append(file, file_of(candidate, "closing.model"));
    file_finish(file, path);
}

const char *bundle_model(const Study *study, const Candidate *candidate, const char *path) {
    Words conformal = words_of(phrase("conformal %s --save " CONFORMAL_MODEL, task_flag(study)));
    add_number(&conformal, "--level", study->settings->level);
    const char *no_intervals =
        step_try(conformal, (StudyStep){.in = calibrated_table(study, candidate),
                                        .out = file_of(candidate, "conformal.tsv")});
    Words paths = preparation_models(study, candidate->input);
    words_add(&paths, file_of(candidate, "model"));
    if (!is_regression(study))
        words_add(&paths, platt_model(candidate));
    if (!no_intervals)
        words_add(&paths, CONFORMAL_MODEL);
    if (has_last_stage(study))
        words_add(&paths, file_of(candidate, "closing.model"));
    FILE *file = file_create(path);
    chain_bundle(file, &study->target, (char *const *)paths.at, paths.count);
    file_finish(file, path);
    return no_intervals;
}
