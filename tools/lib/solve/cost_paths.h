// One machine's solutions for every fold and cost of a grid, from one kernel matrix in single
// precision. They are good enough to rank the costs by, and are not checked in double.
#pragma once

#include "kernel/float32.h"
#include "solve/decomposition.h"

typedef struct {
    const MachineSettings *settings;
    const double *costs; // in any order
    size_t count;
} CostGrid;

// Solution number fold × costs + cost has a β for each row, which is 0 outside the fitted ones.
typedef struct {
    float *beta;
    double *bias;
    double *held_out; // a run of the rows' scores for each cost
} CostPaths;

double cost_paths_bytes(size_t rows); // of the kernel matrix

// `data` needs no features. Returns false if single precision is not enough for some cost.
bool cost_paths_solve(CostGrid grid, const Float32Points *points, const Data *data,
                      const Folds *folds, CostPaths *paths);
void cost_paths_free(CostPaths *paths);
