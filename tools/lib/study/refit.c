// Fits that follow the contest. Each is a small study, in a folder of its own under stages/.
#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "stage/model_file.h"
#include "study/files.h"
#include "study/fitting.h"
#include "study/folder.h"

#include <math.h>

#define REFIT "stages/refit"
#define WITHOUT_LEAK "stages/without-leak"

// It has what the study has decided, and borrows the target and the suspects.
static Findings branch_of(const Findings *findings) {
    return (Findings){.settings = findings->settings,
                      .deadline = findings->deadline,
                      .task = findings->task,
                      .scale = findings->scale,
                      .target = findings->target,
                      .suspects = findings->suspects,
                      .respected = findings->respected,
                      .keeps_folds = findings->keeps_folds,
                      .train_rows = findings->train_rows,
                      .folds = findings->folds};
}

static void branch_free(Findings *branch) {
    branch->target = (TypedTarget){0};
    branch->suspects = (Suspects){0};
    findings_free(branch);
}

void try_without_leaks(Findings *findings) {
    const Words *leaks = &findings->leaks.columns;
    if (leaks->count == 0)
        return;
    note("trying the models again without the likely leak");
    subfolder_enter(WITHOUT_LEAK);
    Findings branch = branch_of(findings);
    branch.split = table_view(findings->split, NULL, findings->split->rows);
    for (size_t k = 0; k < leaks->count; k++)
        table_drop(branch.split, leaks->at[k]);
    table_save(branch.split, SPLIT);
    SecondOpinion *opinion = &findings->without_leaks;
    opinion->error = prepare_inputs(&branch);
    if (!opinion->error)
        opinion->error = choose_best(&branch);
    if (!opinion->error) {
        opinion->model = branch.best->name;
        opinion->test = test_measure(&branch, branch.best);
    }
    branch_free(&branch);
    subfolder_leave();
}

static char *refit_in_folder(Findings *findings) {
    Findings refit = branch_of(findings);
    Candidate best = *findings->best;
    best.remarks = (Remarks){0};
    char *error = split_for_refit(&refit, findings->split);
    if (!error)
        error = prepare_inputs(&refit);
    if (!error)
        error = fit_stages(&refit, &best, INFINITY);
    if (!error) {
        FREE(bundle_model(&refit, &best, BEST_MODEL));
        findings->refitted_rows = refit.train_rows;
    }
    words_free(&best.remarks);
    branch_free(&refit);
    return error;
}

void refit_best(Findings *findings) {
    note("refitting %s on all rows", findings->best->name);
    subfolder_enter(REFIT);
    findings->no_refit = refit_in_folder(findings);
    subfolder_leave();
    if (findings->no_refit)
        warn("%s is fitted on the train rows only: %s", BEST_MODEL, findings->no_refit);
    FILE *file = file_create(BEST_MODEL);
    model_file_append(file, findings->no_refit ? TESTED_MODEL : REFIT "/" BEST_MODEL);
    file_finish(file, BEST_MODEL);
    remove(REFIT "/" BEST_MODEL);
}
