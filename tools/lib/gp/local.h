// A GP's posterior from each row's nearest train rows, for any likelihood. One that is not Gaussian
// is replaced by the Gaussian that has its slope and curvature at the mode, as in the Laplace
// approximation (Zilber and Katzfuss 2021).
#pragma once

#include "gp/likelihood.h"
#include "gp/vecchia.h"

typedef struct {
    size_t neighbors; // of a train row; a row that is predicted has twice as many
    size_t basis;
    Kernel kernel; // with its variance
    double noise, center;
    size_t n, p;
    double *origin; // of the features
    double *x, *y;  // in a random order, less the origin and the centre; y is in the prior's unit
    double *weight; // row i has the noise variance noise/weight[i]
    size_t *group;  // or NULL; saved only with a variance
    double group_variance;
    size_t *order; // the data's row for each; not saved
    Vecchia *vecchia;
} Local;

// Free it however it ends.
Status local_fit(const Likelihood *likelihood, const Prior *prior, const Data *data,
                 size_t neighbors, size_t seed, Local *local);
void local_store(Archive *file, Local *local, size_t p, double group_variance);
void local_prepare(Local *local); // once it is loaded
void local_free(Local *local);

// Of the function, in the target's own units for the mean, and the prior's for the variance.
Forecast local_predict(const Local *local, double unit, const double *x, size_t rows);
// Each of the data's rows, without its group. It drops the basis for good, since every row has
// informed that.
Forecast local_leave_out(Local *local, double unit);

// In which rows are neighbours: kernel_metric, or z-scores if that is all zeros.
double *metric_for(const Kernel *kernel, const double *x, size_t n, size_t p);
