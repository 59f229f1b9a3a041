// The fits that follow model selection. Each is a small study, in a folder of its own in stages/.
#include "stage/model_file.h"
#include "study/phases/fitting.h"
#include "study/run/folder.h"

#include <math.h>

#define REFIT "stages/refit"
#define WITHOUT_LEAK "stages/without-leak"

// A branch starts from the study's decisions, and owns nothing but its split.
static Study branch_enter(const Study *study, const char *folder) {
    subfolder_enter(folder);
    return (Study){.settings = study->settings,
                   .deadline = study->deadline,
                   .task = study->task,
                   .scale = study->scale,
                   .loss = study->loss,
                   .target = study->target,
                   .keys = study->keys,
                   .key = study->key,
                   .keeps_folds = study->keeps_folds,
                   .train_rows = study->train_rows,
                   .folds = study->folds};
}

static void branch_leave_and_free(Study *branch) {
    if (branch->split)
        table_free(branch->split);
    subfolder_leave();
}

void select_without_leaks(Study *study) {
    const Words *leaks = &study->leaks.columns;
    if (leaks->count == 0)
        return;
    note("trying the models again without the likely leak");
    Study branch = branch_enter(study, WITHOUT_LEAK);
    branch.split = table_view(study->split, NULL, study->split->rows);
    for (size_t k = 0; k < leaks->count; k++)
        table_drop(branch.split, leaks->at[k]);
    table_save(branch.split, SPLIT);
    const char *error = prepare_inputs(&branch);
    if (!error)
        error = select_model(&branch);
    if (!error) {
        study->without_leaks.model = branch.best->name;
        study->without_leaks.test = test_metric(&branch, branch.best);
    }
    study->without_leaks.error = error;
    branch_leave_and_free(&branch);
}

static const char *refit_in_branch(Study *study) {
    Study branch = branch_enter(study, REFIT);
    Candidate best = *study->best;
    best.warnings = (Words){0};
    const char *error = split_for_refit(&branch, study->split);
    if (!error)
        error = prepare_inputs(&branch);
    if (!error)
        error = fit_candidate(&branch, &best, INFINITY);
    if (!error)
        bundle_model(&branch, &best, BEST_MODEL);
    study->refitted_rows = branch.train_rows;
    branch_leave_and_free(&branch);
    return error;
}

void refit_best(Study *study) {
    note("refitting %s on all rows", study->best->name);
    study->no_refit = refit_in_branch(study);
    if (study->no_refit)
        warn("%s is fitted on the train rows only: %s", BEST_MODEL, study->no_refit);
    FILE *file = file_create(BEST_MODEL);
    model_file_append(file, study->no_refit ? TESTED_MODEL : REFIT "/" BEST_MODEL);
    file_finish(file, BEST_MODEL);
    remove(REFIT "/" BEST_MODEL);
}
