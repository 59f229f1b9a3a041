// Which rows to score, and what to write of them.
#pragma once

#include "frame/roles.h"
#include "score/scoring.h"

enum {
    NO_CURVE = -1,
    CURVE_RELIABILITY,
    CURVE_ROC,
    CURVE_DECILES,
    CURVE_HISTOGRAM,
    CURVE_CONFUSION,
    CURVE_PR,
    CURVE_COVERAGE,
    CURVE_QUANTILES
};
extern const char *const CURVE_NAMES[];

typedef struct {
    int set;             // as rows_to_score takes it
    const char *learner; // the name of the one that is scored, or NULL
    int task, curve;
    size_t bins;
    NameList by;            // a column whose values are scored apart, or none
    NameList weight;        // a column, or none
    const char *rival_name; // what to call the rival in a message
    double cost_ratio;      // of a miss to a false alarm, or NaN for no cost
    double power;           // of the Tweedie deviance; 1 is Poisson's
    bool wants_ci;
    bool is_out_of_fold; // scores out-of-fold columns, on the rows that have them
    size_t resamples, seed;
} ScoreSettings;

extern const ScoreSettings SCORE_DEFAULTS;

int asked_set(const ScoreSettings *settings);      // as rows_to_score takes it
bool has_intervals(const ScoreSettings *settings); // for which groups and time matter
