// Gaussian process regression and classification, with the prior covariance variance · k.
#pragma once

#include "solve/ridge.h"

typedef struct {
    double variance, noise; // for a standardised target
    bool fixed, ard, classify;
    bool mean_only; // no spread will be asked for, so regression need not factor K
    size_t seed;
    RidgeSettings ridge; // its λ is set from the noise
} GpSettings;

typedef struct {
    Ridge mean;                   // a classifier uses only its expansion and its factor
    double *center, *lengthscale; // with ARD, the kernel sees (x − center)/lengthscale
    double variance, noise;
    double target_sd;
    double *root;         // a classifier's S (laplace.h)
    bool factor_inverted; // mean.factor holds L⁻¹, not L

    double log_likelihood;
    size_t blocks; // that the likelihood is summed over: 1 if exact, 0 if there is none
    size_t search_blocks, evaluations; // as in hyper.h
} Gp;

// Unless the settings are `fixed`, the kernel's γ may be NaN.
void gp_fit(Gp *gp, const Data *data, const Kernel *kernel, const GpSettings *settings);

typedef enum { GP_MEAN, GP_LATENT_SD, GP_OBSERVED_SD } GpOutput;

// Beyond the mean, regression gives that sd, and a classifier its probability. The first such
// call on a loaded model factors K again.
Prediction gp_predict(Gp *gp, const double *x, size_t rows, GpOutput output);
void gp_free(Gp *gp);
