// Non-negative weights for several models, from their held-out predictions (Breiman, "Stacked
// regressions", 1996). A normal prior draws the weights towards each other. It counts for about a
// third on 200 rows of two models that nearly agree, and fades as rows or differences grow.
// If the rows have weights, those multiply the terms of each Σᵢ, scaled to a mean of 1.
#pragma once

#include "data/data.h"

enum { STACKING_PRECISION = 8 }; // κ, of that prior

// f[k] holds member k's n predictions. Over the weights that add up to 1, minimises
//     Σᵢ (yᵢ − Σₖ wₖ fₖᵢ)² / s² + κ Σₖ (wₖ − w̄)²,
// where s is the best member's RMSE.
void stack_values(const Data *data, const double *const *f, size_t members, double *weights);

// f[k] holds member k's n rows of score_count(classes) scores, in any unit. First finds the factor
// tₖ ≥ 0 that makes the best log odds of each member alone. Then minimises
//     Σᵢ logloss(yᵢ, b + Σₖ uₖ tₖ fₖᵢ) + κ/2 Σₖ (uₖ − ū)²,
// and gives wₖ = uₖ tₖ. Returns b, which is 0 for more than two classes. One row's worth of each
// target is spread over all classes, so that the weights are finite even if no row is wrong.
double stack_scores(const Data *data, const double *const *f, size_t members, double *weights);
