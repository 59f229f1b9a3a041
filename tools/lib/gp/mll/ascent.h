// The criterion as a function to go up, for a kernel that is an amplitude times one leaf.
//
// Its coordinates are logarithms relative to the data's own scale, so units do not matter. x[0] is
// the amplitude, and the others are the leaf's length scales.
#pragma once

#include "gp/mll/restart.h"

typedef struct {
    Criterion criterion;
    Kernel kernel;
    size_t size;     // of the coordinates, as of the kernel's parameters
    double *origin;  // the logarithms at x = 0
    bool is_tied;    // all length scales follow x[1]
    double shortest; // the lower bound of a length scale's x
    Nuisance first_nuisance;
    size_t evaluations;
} Surface;

// `leaf` has one γ, or one for each feature, or none. It starts tied, and with no blocks.
Surface surface_new(const Likelihood *likelihood, const Kernel *leaf, const Data *data);
void surface_free(Surface *surface);

typedef struct {
    double *x;
    Nuisance nuisance;
    Summit summit; // on the present blocks; its log likelihood is −∞ if that is not known
} Position;

Position position_new(const Surface *surface, double amplitude, double scale); // every scale alike
void position_free(Position *position);
// Copies `other` to `best` if it is higher, and returns whether it was.
bool keep_higher(const Surface *surface, Position *best, const Position *other);

void measure_height(Surface *surface, Position *position);
// Moves it up, until a step gains less than `tolerance` nats.
void ascend(Surface *surface, Position *position, double tolerance);

// For each of p features; 1 if the leaf has none.
double *lengthscales_at(const Surface *surface, const double *x, size_t p);
const Kernel *kernel_at(Surface *surface, const double *x); // until the next call
