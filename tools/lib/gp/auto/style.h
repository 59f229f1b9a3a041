// The styles of GP that are stacked, and what sets them apart.
#pragma once

#include "kernel/tabular.h"

typedef enum {
    STYLE_ROUGH,  // suits most tables
    STYLE_SMOOTH, // for designed experiments and simulators, which have little noise
    STYLES
} Style;

typedef struct {
    const char *name;
    bool is_matern52;
    bool maximises_likelihood; // in place of minimising the leave-one-out loss
    double rate;               // Adam's
    // Where the search starts. For G columns, a term has γ = gamma/G, or gamma/G² if it is L1.
    double variance[STATIONARY_TERMS], gamma[TERMS], noise;
    double straightness; // its log odds
    double least_noise;
    // The scales of the priors around that start, on the logarithms of: what all columns share; a
    // column's relevance; and the finer details.
    double global_sd, relevance_sd, detail_sd;
} StyleTraits;

const StyleTraits *style_traits(Style style);
