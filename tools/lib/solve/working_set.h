// Which variables of the problem in dual.h a round of decomposition works on.
#pragma once

#include "numeric/random.h"
#include "solve/dual.h"

typedef struct {
    size_t *rows, count; // in rising order
    size_t capacity;
    bool is_crowded;  // it is too small to be sure of holding every free variable
    double *activity; // of every variable: how far its recent steps moved its own residual
    Random *random;
} WorkingSet;

WorkingSet working_set_new(size_t n);
void working_set_choose(WorkingSet *set, const Dual *dual, const Optimality *s);
// Learns from a round that took so many iterations, and is about to change `dual` to match `part`.
void working_set_review(WorkingSet *set, const Dual *dual, const Dual *part, const double *diagonal,
                        size_t iterations);
void working_set_free(WorkingSet *set);
