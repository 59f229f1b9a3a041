// What a GP knows of its function once it has seen the data. Up to the prior's variance, the
// function's variance at z is k(z, z) − kᵀS(SKS + diagonal · I)⁻¹Sk, for every likelihood.
#pragma once

#include "gp/group_effects.h"
#include "solve/ridge.h"

typedef struct {
    Expansion mean;   // its centres are the train rows
    RidgeSolve solve; // how that was found, for regression
    double *root;     // the diagonal of S; NULL for the identity
    double diagonal;
    size_t *group; // of each centre, if K includes group effects
    double group_variance;
    Matrix factor; // of SKS + diagonal · I, if there is one yet
    bool is_inverted;
} Posterior;

// Of the data's rows, with a mean of 0 and no factor yet.
Posterior posterior_new(const Kernel *kernel, const Data *data, double group_variance);
Matrix posterior_gram(const Posterior *posterior); // K, as a new matrix
bool posterior_factor(Posterior *posterior);       // from the centres; false if there is none

// Makes the factor ready for variances, from nothing if need be.
Status posterior_prepare(Posterior *posterior);
double posterior_bytes(size_t rows); // that this takes
// Once it is prepared.
double *posterior_variances(const Posterior *posterior, const double *x, size_t rows);
void posterior_free(Posterior *posterior);

// Writes the Cholesky factor of SKS + diagonal · I to `out`, which may be K, and must be if there
// is no root. False if there is no factor.
bool factor_scaled(Matrix k, const double *root, double diagonal, Matrix out);
