// A GP's posterior under Gaussian noise, exact or by Vecchia's approximation. Every GP predicts
// through it, since laplace.h turns the other likelihoods into Gaussian pseudo-data.
#pragma once

#include "gp/exact.h"
#include "gp/vecchia.h"

// Its maker fills the first four fields, and the posterior owns what they hold.
//
// A Vecchia posterior may also be given the exact α, as single.h finds it. Its means are then
// exact, and the approximation is made only for variances and for leaving out.
typedef struct {
    TrainingSet train;
    VecchiaSizes sizes;   // zeroed for an exact posterior
    double *metric;       // optional: see vecchia_new
    VecchiaDigest digest; // optional: a loaded one
    Exact exact;
    Vecchia *vecchia;
} Posterior;

static inline bool is_vecchia(const Posterior *posterior) {
    return posterior->sizes.neighbors > 0;
}

// Computes whatever the need requires and the posterior still lacks, so it also readies a loaded
// one. It frees a factor that is not required. Free the posterior even after a failure.
Status posterior_fit(Posterior *posterior, GpNeed need);
void posterior_free(Posterior *posterior);

Predictive posterior_predict(const Posterior *posterior, const double *x, size_t rows, GpNeed need);

// Predicts each listed train row from all the others, or from all the other groups.
Predictive posterior_leave_out(const Posterior *posterior, const size_t *rows, size_t count);
