// One support vector machine, by decomposition with large working sets (Joachims 1999). Each round
// hands some variables of the problem in dual.h to SMO, then brings the other residuals up to date
// with one kernel product, which runs on every thread and stores nothing.
#pragma once

#include "data/data.h"
#include "kernel/matrices.h"

typedef struct {
    double cost;      // row i's is this times its weight
    double epsilon;   // of regression
    double tolerance; // on the KKT gap
    double cache_megabytes;
} MachineSettings;

typedef struct {
    double bias, objective; // of the dual
    size_t iterations;
    double *sums; // Kβ, if the solver ended with an exact kernel product; else NULL
} Machine;

// β has a value for each of the data's rows. It starts at zero, or for a warm start at the solution
// for a cost no larger.
Status machine_solve(const MachineSettings *settings, const Kernel *kernel, const Data *data,
                     double *beta, Machine *machine);
