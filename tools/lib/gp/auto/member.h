// One GP of an ensemble: an AutoPrior, and its posterior on all the rows of a sample.
#pragma once

#include "gp/auto/prior.h"
#include "gp/auto/sample.h"
#include "gp/exact.h"
#include "gp/vecchia.h"

enum { LARGEST_EXACT = 5000 }; // rows, past which the neighbours are the better bargain

typedef struct {
    AutoPrior prior;
    double *x; // the train rows, warped
    Posterior exact;
    Vecchia *vecchia; // or NULL, if it is exact
} Member;

// The posterior is exact if the sizes are zeroed. It borrows from the sample, and the member must
// not move. Without `keeps_variance`, it may give only means, and none with a row left out.
Status member_condition(Member *member, const Sample *sample, VecchiaSizes sizes,
                        bool keeps_variance);
void member_drop_variance(Member *member);
void member_free_posterior(Member *member); // where its prior is borrowed
void member_free(Member *member);

Forecast member_predict(const Member *member, const Sample *sample, const double *places,
                        size_t rows, bool wants_variance);
// Quicker, where it has neighbours, by using fewer.
double *member_rough_means(const Member *member, const Sample *sample, const double *places,
                           size_t rows);
Forecast member_leave_out(const Member *member, const Sample *sample, const size_t *rows,
                          size_t count);
