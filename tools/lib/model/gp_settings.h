// What `gp` is told, for either of its models.
#pragma once

#include "gp/likelihood.h"
#include "model/kernels.h"

enum { LIKELIHOOD_GAUSSIAN, LIKELIHOOD_POISSON };

typedef struct {
    KernelSettings kernel;
    RidgeSettings ridge;    // its λ is set from the noise
    double variance, noise; // for a standardised target
    Nuisance nuisance;      // of a fixed GP
    bool is_auto;           // the model is AUTO_GP, which needs none of the above
    size_t effort;          // which that takes, from 1
    bool kernels_only;      // likewise
    bool fixed, ard, classify;
    bool mean_only; // no sd or probability is wanted, so regression need not factor K
    bool latent;    // the sd is that of the function, without the noise
    int likelihood; // unless it classifies
    bool writes_terms;
    size_t neighbors; // 0 for an exact GP
    size_t seed;
} GpSettings;

// What a fitted GP writes.
typedef struct {
    bool mean_only, latent, writes_terms;
} GpOutputs;

// Adds the outputs that the optional settings ask for, or refuses those that the model cannot give.
// So a choice that was saved holds when loading, and can also be made then.
Status choose_outputs(const GpSettings *given, bool has_latent_sd, bool has_terms,
                      GpOutputs *outputs);

#define GP_DEFAULTS                                                                                \
    { KERNEL_DEFAULTS, RIDGE_DEFAULTS, .variance = 1, .noise = 0.1, .effort = 1 }
