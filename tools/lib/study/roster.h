// The models that a study tries, suited to the task and the size.
#pragma once

#include "frame/roles.h"
#include "study/steps.h"
#include "table/table.h"

typedef enum { FROM_Z_SCORES, FROM_RANKS, FROM_MARKED } Input;

typedef struct {
    double value, low, high;
} Estimate;

typedef struct {
    const char *name, *about;
    Words command;
    Input input;
    size_t sample; // the most train rows that it is given, or SIZE_MAX for all

    // Once it has been tried
    char *error;
    Remarks remarks;
    double cv;          // its out-of-fold score
    Table *scores;      // on the test rows, in the target's units
    Estimate test, gap; // the measure there, and its difference from the recommended model's
} Candidate;

enum { MOST_CANDIDATES = 8 };

typedef struct {
    size_t count;
    Candidate at[MOST_CANDIDATES];
    Remarks economies; // what was cut down or left out, and why
} Roster;

Roster roster_for(int kind, size_t train_rows, size_t features, bool has_weights);
void roster_keep(Roster *roster, NameList wanted); // fails if one is not on it
void roster_hurry(Roster *roster); // puts the likeliest winners next after the linear model
void candidate_free(Candidate *candidate);
void roster_free(Roster *roster);
