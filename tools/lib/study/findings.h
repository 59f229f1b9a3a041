// All that a study has found so far, and the files in which its parts hand things on.
#pragma once

#include "stage/chain.h"
#include "study/profile.h"
#include "study/roster.h"

#define SOURCE "stages/source.tsv" // the user's table
#define SPLIT "stages/split.tsv"
#define TRANSFORMED "stages/transformed.tsv"
#define HELD_OUT "stages/held-out.tsv"   // its test rows, as typed
#define PREDICTED "stages/predicted.tsv" // and with the predictions of best.model

enum { MOST_EFFECTS = 4 };

typedef struct {
    const char *name, *title, *meaning;
    bool is_gain; // higher is better
} Measure;

typedef struct {
    const StudySettings *settings;

    // preparation.c
    Table *source, *split;
    StudyTask task;
    TypedTarget target;
    Spread spread;
    int scale;
    size_t train_rows, test_rows, folds, features;
    size_t test_groups; // or the rows, without groups
    Words left_out;     // the columns that encode set aside
    Words dates;        // and those that it made decimal years
    Remarks remarks;

    // contest.c
    Roster roster;
    Candidate baseline, *best;
    char *no_intervals; // why, if there are none

    // diagnosis.c
    Table *scores, *importance, *coverage, *confusion; // all but the first may be NULL
    size_t effects;
    char *no_importance, *no_figures; // why, if they are missing
} Findings;

static inline bool is_rescaled(const Findings *findings) {
    return findings->scale != SCALE_NONE;
}

void prepare_tables(Findings *findings);
void hold_contest(Findings *findings); // and writes best.model
void diagnose_best(Findings *findings);
void findings_free(Findings *findings);

// From preparation.c: from-csv as the study ran it, a model's table, and the stages that made that.
Words reading_command(void);
char *input_table(const Findings *findings, const Candidate *candidate);
void add_preparing_stages(const Findings *findings, Input input, Words *paths);

const Measure *measure_for(const Findings *findings); // by which the models are compared
const Measure *loss_for(const Findings *findings);    // and in which importance is given
const char *task_flag(const Findings *findings);
Estimate estimate_of(const Table *scores, const char *metric);
const char *positive_label_of(const Findings *findings); // of two classes

// Those that were fitted, from the best out-of-fold score down. Returns how many.
size_t rank_candidates(const Findings *findings, const Candidate *ranked[MOST_CANDIDATES]);
