// From a prediction z of ln u, to the mean of u. exp(z) estimates the median, which is less.
//
// The mean is exp(z + c + b z + a s²), where s is the prediction's sd, if it has one. Duan's (1983)
// smearing has a = b = 0, and a log-normal has a = ½ and b = c = 0. The slopes a and b come from a
// quasi-Poisson regression, and leave their prior values only as far as the evidence is beyond
// chance. Then c makes the fitted rows' total right.
#pragma once

#include "base/archive.h"

#include <stddef.h>

enum { BY_PREDICTION, BY_VARIANCE, CORRECTION_TERMS };

// Its input is held within the range that was fitted, so the correction cannot run away.
typedef struct {
    double slope, center, low, high;
} CorrectionTerm;

typedef struct {
    bool is_log_normal; // there were no targets to fit, and nothing below is set
    bool is_never_negative;
    double intercept;
    CorrectionTerm terms[CORRECTION_TERMS];
} Retransformation;

// The target is u − shift, and the shift is 0 or 1. All but the weights are on the scale of ln u,
// and `sd` may be NULL.
typedef struct {
    size_t n;
    double shift;
    double *y, *pred, *sd, *weight;
} LogPredictions;

Retransformation retransformation_fit(const LogPredictions *rows);
// An sd of NaN stands for a typical one.
double retransformed_mean(const Retransformation *fit, double shift, double pred, double sd);
void retransformation_store(Archive *file, Retransformation *fit);

// For predictions of the very rows that were fitted.
bool shows_overfitting(const LogPredictions *rows);
// Moves the predictions away from the targets until the errors are as large as `sd` says.
void widen_residuals(LogPredictions *rows);
