// All that a study has found so far, and the files in which its parts hand things on.
#pragma once

#include "pipeline/chain.h"
#include "study/leaks.h"
#include "study/profile.h"
#include "study/roster.h"

#define SOURCE "stages/source.tsv"   // the user's table
#define UNSPLIT "stages/unsplit.tsv" // with its time or its groups marked
#define SPLIT "stages/split.tsv"
#define TRANSFORMED "stages/transformed.tsv"
#define HELD_OUT "stages/held-out.tsv"   // its test rows, as typed
#define PREDICTED "stages/predicted.tsv" // and with the predictions of tested.model
#define TESTED_MODEL "tested.model"
#define BEST_MODEL "best.model"

enum { MOST_EFFECTS = 4 };

typedef struct {
    const char *name, *title, *meaning;
    bool is_gain; // higher is better
} Measure;

// The same contest on the columns that are not suspected of leaking.
typedef struct {
    const char *model;
    Estimate test;
    char *error;
} SecondOpinion;

typedef struct {
    const StudySettings *settings;
    double deadline; // in the seconds of seconds_now; infinite if there is none

    // preparation.c
    Table *source;
    StudyTask task;
    Spread spread;
    int scale;
    size_t features;
    Words left_out; // the columns that encode set aside
    Words dates;    // and those that it made decimal years
    Remarks remarks;

    // holdout.c
    Table *split;
    TypedTarget target;
    Suspects suspects;
    const Suspect *respected;     // by the folds and the test rows, or NULL
    bool was_told;                // which column that is, by an option or by the table
    bool keeps_sets, keeps_folds; // the table's own
    size_t train_rows, test_rows, folds;
    char *no_verdict; // why, if the test rows are too few for one
    Leaks leaks;

    // contest.c
    Roster roster;
    Candidate baseline, *best;
    Estimate median_error; // the mean absolute error of the train rows' median
    char *no_intervals;    // why, if there are none

    // refit.c
    size_t refitted_rows;
    char *no_refit; // why, if best.model is only tested.model
    SecondOpinion without_leaks;

    // diagnosis.c
    Table *scores, *importance, *coverage, *confusion; // all but the first may be NULL
    size_t effects;
    char *no_importance, *no_figures; // why, if they are missing
} Findings;

static inline bool is_rescaled(const Findings *findings) {
    return findings->scale != SCALE_NONE;
}

static inline bool is_in_time(const Findings *findings) {
    return findings->respected && findings->respected->is_time;
}

// The study's parts, in its order.
void read_source(Findings *findings);
void hold_rows_out(Findings *findings);
char *prepare_inputs(Findings *findings); // from SPLIT; returns NULL, or the error
void hold_contest(Findings *findings);    // and writes tested.model
void try_without_leaks(Findings *findings);
void refit_best(Findings *findings); // writes best.model
void diagnose_best(Findings *findings);
void findings_free(Findings *findings);

// From preparation.c: from-csv for other files of the same format, a model's table, and the stages
// that made that.
Words format_command(void);
bool drops_lines(void); // whether the file was read with options that that command lacks
char *input_table(const Findings *findings, const Candidate *candidate);
void add_preparing_stages(const Findings *findings, Input input, Words *paths);

// From holdout.c: split, with what every use of it needs; and SPLIT with all rows as train rows.
Words split_command(const Findings *findings);
char *split_for_refit(Findings *refit, const Table *tested);

// From contest.c: the choice alone, which returns NULL or the error; and a model's score in it.
char *choose_best(Findings *findings);
Estimate test_measure(const Findings *findings, const Candidate *candidate); // on the test rows

const Measure *measure_for(const Findings *findings); // by which the models are compared
const Measure *loss_for(const Findings *findings);    // and in which importance is given
const char *task_flag(const Findings *findings);
Words score_command(const Findings *findings, const char *flags);
Estimate estimate_of(const Table *scores, const char *metric);
Estimate test_estimate(const Findings *findings, const Candidate *candidate, const char *metric);
const char *positive_label_of(const Findings *findings); // of two classes

// Those that were fitted, from the best out-of-fold score down. Returns how many.
size_t rank_candidates(const Findings *findings, const Candidate *ranked[MOST_CANDIDATES]);
