// What is asked of a posterior, and what it answers.
#pragma once

#include "base/memory.h"

// Each need includes those before it.
typedef enum {
    NEED_ROUGH_MEANS, // which a Vecchia posterior takes from fewer neighbours
    NEED_MEANS,
    NEED_VARIANCES,
    NEED_LEAVE_OUT,
} GpNeed;

// The predictive mean and variance of the latent function, without the noise or a group's effect.
typedef struct {
    double *mean;     // a row of `outputs` for each row
    double *variance; // the same for every output; NULL unless it is needed
} Predictive;

static inline Predictive predictive_new(size_t rows, size_t outputs) {
    return (Predictive){.mean = NEW(double, rows *outputs), .variance = NEW(double, rows)};
}

static inline void predictive_free(Predictive *predictive) {
    FREE(predictive->mean);
    FREE(predictive->variance);
}
