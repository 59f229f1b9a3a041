// One GP of an ensemble: an AutoPrior, and its posterior on the warped train rows.
#pragma once

#include "gp/auto/prior.h"
#include "gp/auto/train_rows.h"
#include "gp/posterior.h"

enum { LARGEST_EXACT = 5000 }; // rows, past which a Vecchia posterior is used

typedef struct {
    AutoPrior prior;
    Posterior posterior;
} Member;

VecchiaSizes sizes_for(size_t rows); // zeroed where the posterior is to be exact

// Conditions the member's prior on the listed train rows, or on all if the list is zeroed.
Status member_fit(Member *member, const TrainRows *train, RowList list, VecchiaSizes sizes,
                  GpNeed need);
void member_free(Member *member);

// The first takes the rows as places among the knots, and the second as features.
Predictive member_predict(const Member *member, const Knots *knots, const double *places,
                          size_t rows, GpNeed need);
double *member_rough_means(const Member *member, const Knots *knots, const double *x, size_t rows);
