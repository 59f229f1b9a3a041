// What a fitted conformal stage holds, for the files that fit and apply it.
#pragma once

#include "distribution/distribution.h"
#include "model/model.h"

#include <string.h>

// The nonconformity measures. For a class, the score is 1 less its probability.
enum { BY_ERROR, BY_ERROR_IN_SDS, BY_PROB, BY_SIGMOID, BY_CLASS_PROB, BY_PEARSON };
extern const char *const MEASURES[];

// Some rows that were calibrated apart (Mondrian conformal prediction).
typedef struct {
    char *name;
    double quantile;           // of their scores
    bool has_equal_tails;      // its interval then comes from the distribution
    Distribution distribution; // of a value, if anything needs it
} Stratum;

enum { POOLED }; // the stratum of all rows, which serves any row that has no other

typedef struct {
    double level;
    int measure;
    char *by; // the column that names a row's stratum, or NULL. By .y, class c has stratum c + 1
    size_t strata;
    Stratum *stratum;

    // For a value:
    bool is_of_counts;        // whose bounds are not below 0
    bool are_whole;           // so that an interval must hold at least the count nearest to .pred
    double power;             // of .pred, to which a count's variance is in proportion
    bool is_skewed;           // so that an interval is to have equal tails; not saved
    bool has_median;          // about which the distributions lie, in place of .pred
    QuantileLevels quantiles; // that are written
    bool is_assumed;          // to be normal, and not fitted
    bool has_limit;
    double limit;

    // For classes:
    Names names;
    Platt sigmoid; // of .pred, where there is no held-out .prob
} Conformal;

static inline bool has_distribution(const Stratum *stratum) {
    return stratum->distribution.levels.count > 0;
}

static inline bool is_of_values(const Conformal *conformal) {
    return conformal->measure == BY_ERROR || conformal->measure == BY_ERROR_IN_SDS ||
           conformal->measure == BY_PEARSON;
}

static inline bool wants_distributions(const Conformal *conformal) {
    return conformal->is_skewed || conformal->quantiles.count > 0 || conformal->has_limit;
}

// A count's low quantiles are small differences between its mean and a multiple of the scale, so
// they need a scale that stands to the mean alike in every fit. A fitted sd does not.
static inline int distribution_measure(const Conformal *conformal) {
    return conformal->is_of_counts ? BY_PEARSON : conformal->measure;
}

static inline bool is_by_class(const Conformal *conformal) {
    return conformal->by && strcmp(conformal->by, ".y") == 0;
}
