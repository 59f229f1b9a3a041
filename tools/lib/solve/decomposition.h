// One support vector machine, by decomposition with large working sets (Joachims 1999). Each round
// hands some variables of the problem in dual.h to SMO, then brings the other residuals up to date
// with one kernel product, which runs on every thread and stores nothing.
#pragma once

#include "data/data.h"
#include "kernel/matrices.h"

typedef struct {
    double cost;      // row i's is this times its weight
    double epsilon;   // of regression
    double tolerance; // on the best gain less the least cost
    double cache_megabytes;
} MachineSettings;

typedef struct {
    double bias, objective; // of the dual
    size_t iterations;
    double *sums; // Kβ, just as kernel_product gives it, or NULL if the solver did not end on that
} Machine;

// β has a value for each of the data's rows. It starts at zeros, or at the solution for a cost no
// larger.
Status machine_solve(const MachineSettings *settings, const Kernel *kernel, const Data *data,
                     double *beta, Machine *machine);
