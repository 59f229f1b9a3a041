// One GP of an ensemble: an AutoPrior, and its posterior on the train rows.
#pragma once

#include "gp/auto/prior.h"
#include "gp/auto/train_rows.h"
#include "gp/posterior.h"

// Up to so many rows, the posterior is exact. Up to so many, its means are, in single precision.
enum { LARGEST_DOUBLE = 1500, LARGEST_SINGLE = 12000 };

typedef struct {
    VecchiaSizes vecchia; // zeroed where the variances are exact too
    bool has_exact_means;
} PosteriorSizes;

PosteriorSizes sizes_for(size_t rows, VecchiaSizes vecchia); // which uses those only if it must

typedef struct {
    AutoPrior prior;
    Posterior posterior;
} Member;

// Conditions the member's prior on the listed train rows, or on all if the list is zeroed, so that
// it gives means. `left_out` gets the means at the `tested` ones, each from all the others. Those
// are numbered within the list, and rise.
Status member_fit(Member *member, const TrainRows *train, RowList list, PosteriorSizes sizes,
                  RowList tested, Predictive *left_out);
void member_free(Member *member);

// It stores the prior, and any exact α or Vecchia's digest, so a loaded member need not find them.
void member_store(Archive *file, Member *member, const TrainRows *train, Style style);

// The first takes the rows as places among the knots, and the second as features.
Predictive member_predict(const Member *member, const Knots *knots, const double *places,
                          size_t rows, GpNeed need);
double *member_rough_means(const Member *member, const Knots *knots, const double *x, size_t rows);
