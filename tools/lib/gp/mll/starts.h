// Where the search for an expression's parameters starts, and how far it may go, by what the data
// show.
#pragma once

#include "gp/mll/periods.h"
#include "kernel/structure.h"

// Of one parameter.
typedef struct {
    double least, most;
    // A step of 1/stretch in its logarithm changes the fit about as much as any other's.
    double stretch;
    double shortest, longest; // lengths that are worth starting from
    size_t period_count;
    double periods[MOST_PERIODS];
} Reach;

typedef struct {
    const Kernel *given; // NaN where nothing was
    const Data *data;    // borrowed, as that is
    Parameter *parameters;
    Reach *reaches;
    Data sample;
} Starts;

Starts starts_new(const Kernel *given, const Data *data, Random *random);
void starts_free(Starts *starts);

// Fills a kernel of the same form. Start 0 spreads like terms from long to short, and the others
// are drawn. Returns a noise variance to go with it.
double starts_draw(const Starts *starts, size_t number, bool has_noise, Random *random,
                   Kernel *kernel);
