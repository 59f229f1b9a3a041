// Quantiles of the residual as curves in the prediction. They are straight between some knots, and
// level past the outer ones.
#pragma once

#include "base/archive.h"
#include "distribution/residuals.h"

typedef struct {
    size_t count;
    double *at; // rising, within (0, 1)
} QuantileLevels;

void quantile_levels_store(Archive *file, QuantileLevels *levels);

typedef struct {
    size_t knots, levels;
    double *at;     // of each knot, a prediction; rising
    double *height; // for each knot, a row of a residual for each level
} QuantileCurves;

// A knot gets the quantiles of the rows near it, and the number of knots is cross-validated by the
// pinball loss. Unless several are clearly better, there is one, and its heights are 0.
QuantileCurves quantile_curves_fit(const Residuals *rows, QuantileLevels levels);

double quantile_curve_at(const QuantileCurves *curves, size_t level, double pred);

// Sorts each knot's heights. No curves then cross, and none is further from the truth
// (Chernozhukov, Fernández-Val and Galichon 2010).
void quantile_curves_rearrange(QuantileCurves *curves);

void quantile_curves_store(Archive *file, QuantileCurves *curves, size_t levels);
void quantile_curves_free(QuantileCurves *curves);
