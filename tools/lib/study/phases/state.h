// All that a study knows so far, and its phases, in the order in which study.c runs them.
#pragma once

#include "frame/schema.h"
#include "pipeline/chain.h"
#include "study/checks/leakage.h"
#include "study/phases/candidates.h"
#include "study/phases/target.h"
#include "study/run/steps.h"

// The files through which the phases hand tables and models on.
#define SOURCE "stages/source.tsv"   // the user's table
#define UNSPLIT "stages/unsplit.tsv" // with its time or its groups marked
#define SPLIT "stages/split.tsv"
#define TRANSFORMED "stages/transformed.tsv"
#define HELD_OUT "stages/held-out.tsv"   // the test rows, as typed
#define PREDICTED "stages/predicted.tsv" // and with the predictions of tested.model
#define TESTED_MODEL "tested.model"
#define BEST_MODEL "best.model"

// A table that score wrote of the coverage at each level of a column.
typedef struct {
    const char *column;
    const Table *levels;
} GroupCoverage;

enum { MOST_GROUPINGS = 40 };

typedef struct {
    const StudySettings *settings;
    double deadline; // by omp_get_wtime; infinite if there is none
    Words warnings;  // about the data, from the tools that read and prepared it

    // source.c
    const Table *source;
    StudyTask task;

    // holdout.c
    Table *split;
    TypedTarget target;
    SplitKeys keys;
    const SplitKey *key;          // the one that the test rows and the folds respect, or NULL
    bool is_key_given;            // by an option, or by the table's .by_time or .by_group
    bool keeps_sets, keeps_folds; // the table's own
    size_t train_rows, test_rows, folds;
    const char *no_verdict; // why, if the test rows are too few to compare models on
    Leaks leaks;

    // shift.c
    struct {
        double p, size; // the first is NaN if there was no test
        bool is_clear;
        Words columns;     // that clearly differ, from the most down
        const char *error; // why it failed, as when the time is the only feature
    } shift;

    // preparation.c
    int scale, loss;
    size_t columns, features; // those that encode reads, and those that it makes of them
    bool has_target_means;    // in place of indicators, which would be too many
    Words left_out, dates;    // the columns that encode set aside, and that it made decimal years

    // selection.c
    Candidates candidates;
    Candidate baseline, *best;
    const Candidate *ranked[MOST_CANDIDATES]; // those that were fitted, from the best down
    size_t ranked_count;
    Estimate median_mae;      // of the constant that is the train rows' median
    const char *no_intervals; // why, if there are none

    // refit.c
    size_t refitted_rows;
    const char *no_refit; // why, if best.model is only tested.model
    struct {
        const char *model, *error;
        Estimate test;
    } without_leaks;

    // diagnostics.c
    const Table *scores, *importance, *coverage, *confusion; // all but the first may be NULL
    size_t effects;                                          // how many were drawn
    const char *no_importance, *no_figures;                  // why, if they are missing
    Estimate total_ratio; // predicted over actual; NaN for classes, or if a target is negative
    double baseline_total_ratio;

    // coverage.c
    GroupCoverage by_class, by_column[MOST_GROUPINGS];
    size_t groupings, skipped_groupings;
} Study;

// A function that returns a text gives NULL on success, and else the error.
void read_source(Study *study);
void hold_out_rows(Study *study);
const char *prepare_inputs(Study *study);
void test_for_shift(Study *study);
const char *select_model(Study *study);
void test_models(Study *study); // and writes tested.model
void select_without_leaks(Study *study);
void refit_best(Study *study); // and writes best.model
void diagnose_best(Study *study);
void study_free(Study *study); // and the pool

// From source.c. The --skip options count the lines of one file, and would drop data from another.
Words from_csv_command(bool with_skips);

// From holdout.c: split, with the options that its every use needs; and SPLIT with no test rows.
Words split_command(const Study *study);
const char *split_for_refit(Study *refit, const Table *tested);

// From preparation.c: the table that a candidate reads, and the models of the stages that made it.
const char *input_table(const Study *study, const Candidate *candidate);
Words preparation_models(const Study *study, Input input);
void add_reading_options(const Study *study, Words *command); // for a tool that encodes the columns

// From coverage.c: the coverage by the size of the prediction, by class and by group.
void measure_coverage(Study *study);

// From selection.c: the selection metric on the test rows.
Estimate test_metric(const Study *study, const Candidate *candidate);

typedef struct {
    const char *name, *title, *meaning;
    int sign; // 1 if lower is better, and else −1
} Metric;

const Metric *selection_metric(const Study *study);
const Metric *importance_metric(const Study *study);
Words score_command(const Study *study, const char *flags);
const char *positive_class(const Study *study); // of two

static inline bool is_regression(const Study *study) {
    return study->task.kind == PREDICTS_VALUES;
}

static inline bool has_two_classes(const Study *study) {
    return study->task.kind == PREDICTS_TWO_CLASSES;
}

static inline bool is_transformed(const Study *study) {
    return study->scale != SCALE_NONE;
}

// The Poisson and Tweedie losses fit the logarithm of the mean.
static inline bool has_log_link(const Study *study) {
    return study->loss == FIT_POISSON || study->loss == FIT_TWEEDIE;
}

static inline bool is_by_time(const Study *study) {
    return study->key && study->key->is_time;
}

static inline const char *task_flag(const Study *study) {
    return has_log_link(study)    ? "--task count"
           : is_regression(study) ? "--task regress"
                                  : "--task class";
}
