// The tables behind the usual diagnostic plots.
#pragma once

#include "eval/scored.h"

typedef struct {
    size_t rows, columns;
    const char *const *names;
    double *values; // row by row; free it
} Curve;

// Bins at the interpolated quantiles, a value on an edge going to the upper bin. Empty bins are
// left out. Reliability bins `prob`, and deciles bin `pred`.
enum { BIN_NUMBER, BIN_ROWS, BIN_PREDICTED, BIN_OBSERVED, BIN_COLUMNS };
Curve curve_reliability(const Scored *scored);
Curve curve_deciles(const Scored *scored);

// A point for each distinct score, from the top down, after a first one at the origin.
enum { ROC_THRESHOLD, ROC_FPR, ROC_TPR, ROC_COLUMNS };
Curve curve_roc(const Scored *scored);

// Precision and recall at the same thresholds, without the first point.
enum { PR_THRESHOLD, PR_RECALL, PR_PRECISION, PR_COLUMNS };
Curve curve_pr(const Scored *scored);

// In bins of the value, the probability, or the likeliest class's probability: how many targets the
// intervals or sets hold, with Wilson's 95% interval, and their mean size.
Curve curve_coverage(const Scored *scored);

// For each level: the share of targets at or below its quantile, the share strictly below, and the
// pinball loss. Where targets tie with the quantile, any level between the two shares is right, so
// Wilson's 95% interval runs from the low end of the smaller share to the high end of the larger.
enum {
    LEVEL_VALUE,
    LEVEL_ROWS,
    LEVEL_OBSERVED,
    LEVEL_LOW,
    LEVEL_HIGH,
    LEVEL_BELOW,
    LEVEL_PINBALL,
    LEVEL_COLUMNS
};
Curve curve_quantiles(const Scored *scored);

// Equal bins of `prob` over [0, 1], or else of `pred` over its range.
Curve curve_histogram(const Scored *scored);
