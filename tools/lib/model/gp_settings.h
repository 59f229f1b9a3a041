// What `gp` is told, for either of its models.
#pragma once

#include "gp/nuisance.h"
#include "model/kernels.h"

enum { LIKELIHOOD_GAUSSIAN, LIKELIHOOD_POISSON };

typedef struct {
    KernelSettings kernel;
    RidgeSettings ridge;    // its λ is set from the noise
    double variance, noise; // for a standardised target
    Nuisance nuisance;      // of a fixed GP
    bool is_auto;           // the model is auto_gp.h's, which needs none of the above
    bool fixed, ard, classify;
    bool mean_only; // no spread is wanted, so regression need not factor K
    bool latent;    // the sd is that of the function, without the noise
    int likelihood; // unless it classifies
    bool writes_terms;
    size_t neighbors; // 0 for an exact GP
    size_t seed;
} GpSettings;

// Refuses the outputs that are asked of a loaded model, if it cannot give them. No settings ask for
// none.
Status check_outputs(const GpSettings *given, bool has_latent_sd, bool has_terms);

#define GP_DEFAULTS                                                                                \
    { KERNEL_DEFAULTS, RIDGE_DEFAULTS, .variance = 1, .noise = 0.1 }
