#include "study/study.h"

#include "cli/output.h"
#include "study/report/report.h"
#include "study/run/folder.h"

#include <math.h>
#include <omp.h>
#include <sys/stat.h>

static const char *const TASK_TITLES[] = {[PREDICTS_VALUES] = "values",
                                          [PREDICTS_TWO_CLASSES] = "two classes",
                                          [PREDICTS_MANY_CLASSES] = "many classes"};

static const char *const LOSS_TITLES[] = {[FIT_POISSON] = "counts, by the Poisson loss,",
                                          [FIT_TWEEDIE] = "amounts, by the Tweedie loss,"};

static Study examine_table(const StudySettings *settings) {
    const double seconds = isnan(settings->minutes) ? INFINITY : 60 * settings->minutes;
    Study study = {.settings = settings,
                   .deadline = omp_get_wtime() + seconds,
                   .scale = settings->scale,
                   .loss = settings->loss};
    read_source(&study);
    hold_out_rows(&study);
    return study;
}

static void warn_if_any(const char *warning) {
    if (warning)
        warn("%s", warning);
}

static void fail_if_any(const char *error) {
    if (error)
        fail("%s", error);
}

// This comes before the models, so that a user can stop a study that has misread the file.
static void announce_checks(const Study *study) {
    warn_if_any(task_warning(&study->task));
    for (size_t k = 0; k < study->warnings.count; k++)
        warn("%s", study->warnings.at[k]);
    warn_if_any(ignored_key_warning(study));
    for (size_t k = 0; k < study->leaks.columns.count; k++)
        warn("column '%.200s' is a likely leak: it %s", study->leaks.columns.at[k],
             study->leaks.reasons.at[k]);
    if (study->key && !study->is_key_given)
        note("testing on %s, where a quick model's error is %s, and %s on random rows",
             describe_test_rows(study), shown(study->key->blocked_error),
             shown(study->key->random_error));
    else
        note("testing on %s", describe_test_rows(study));
}

void study_check(const StudySettings *settings, FILE *out) {
    folder_begin_scratch();
    Study study = examine_table(settings);
    announce_checks(&study);
    write_checks_tsv(out, &study);
    scratch_remove();
    study_free(&study);
}

// The reader of a pipe may look for the folder at once. Any other output is written first, so that
// its failure leaves the last study as it was.
static void publish(const Study *study, const char *folder, FILE *out) {
    struct stat status = {0};
    const bool is_piped = fstat(fileno(out), &status) == 0 && S_ISFIFO(status.st_mode);
    if (is_piped)
        folder_publish(folder);
    write_scoreboard_tsv(out, study);
    flush_or_fail(out, "the output");
    if (!is_piped)
        folder_publish(folder);
}

void study_run(const StudySettings *settings, FILE *out) {
    const char *folder = folder_begin(settings->out);
    Study study = examine_table(settings);
    fail_if_any(prepare_inputs(&study));
    announce_checks(&study);
    test_for_shift(&study);
    if (study.shift.is_clear)
        note("the test rows differ from the train rows %s", describe_shift(&study));
    note("predicting %s%s from %zu features, on %zu train rows",
         has_log_link(&study) ? LOSS_TITLES[study.loss] : TASK_TITLES[study.task.kind],
         is_transformed(&study) ? ", by their logarithm," : "", study.features, study.train_rows);
    fail_if_any(select_model(&study));
    test_models(&study);
    select_without_leaks(&study);
    refit_best(&study);
    diagnose_best(&study);
    write_report(&study);
    publish(&study, folder, out);
    note("%s is recommended; the report is %s/report.html", study.best->name, settings->out);
    study_free(&study);
}
