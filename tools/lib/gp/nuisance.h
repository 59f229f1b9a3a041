// The hyper-parameters that are learned beside the kernel's, for variation that the features do not
// explain. Each is 0 in a model that lacks it.
#pragma once

enum {
    DISPERSION,     // φ: a count with the mean μ has the variance μ + φμ²
    GROUP_VARIANCE, // see group_effects.h
    NUISANCES
};

typedef struct {
    double of[NUISANCES];
} Nuisance;
