// The starting values and the bounds of an expression's parameters, from what the data show.
#pragma once

#include "gp/mll/periods.h"
#include "kernel/structure.h"

// One parameter's bounds, and the values that are worth starting from.
typedef struct {
    double least, most;
    // A step of 1/stretch in its logarithm changes the fit about as much as any other's.
    double stretch;
    double shortest, longest; // length scales
    size_t period_count;
    double periods[MOST_PERIODS];
} Bounds;

typedef struct {
    const Kernel *given; // borrowed; NaN where no value was given
    const Data *data;    // borrowed
    Parameter *parameters;
    Bounds *bounds;
    Data sample; // some of the rows, for the variogram
} Starts;

Starts starts_new(const Kernel *given, const Data *data, Random *random);
void starts_free(Starts *starts);

// Fills a kernel of the same form. Start 0 spreads like terms from long to short, and the others
// are drawn. Returns a noise variance to go with it.
double starts_draw(const Starts *starts, size_t number, bool has_noise, Random *random,
                   Kernel *kernel);
