// A posterior for many rows. The function is a smooth part on some inducing points, which all rows
// inform, plus a residual, for which each row is conditioned only on its nearest neighbours
// (Vecchia's approximation). With every row as a neighbour it is exact.
#pragma once

#include "gp/predictive.h"
#include "gp/training_set.h"
#include "gp/vecchia_digest.h"

typedef struct {
    size_t inducing;     // points, at most
    size_t conditioning; // neighbours of a train row among the rows before it
    size_t neighbors;    // of a row that is predicted
    size_t patience;     // optional: see nearest_set_patience
} VecchiaSizes;

typedef struct Vecchia Vecchia;

// It borrows the set's arrays. The rows must be in a random order, as the first of them are the
// inducing points. Neighbours are the nearest once column d is multiplied by `metric[d]`, or by
// neighbor_metric if that is NULL.
Vecchia *vecchia_new(const TrainingSet *train, const double *metric, VecchiaSizes sizes);
void vecchia_fit(Vecchia *v); // to the targets and weights as they now are
// In place of both, from the digest of a posterior that had the same arguments.
Vecchia *vecchia_restore(const TrainingSet *train, const double *metric, VecchiaSizes sizes,
                         const VecchiaDigest *digest);
VecchiaDigest vecchia_digest(const Vecchia *v); // a new one
void vecchia_free(Vecchia *v);

// A row whose system is numerically singular gets NaN.
Predictive vecchia_predict(const Vecchia *v, const double *x, size_t rows, GpNeed need);
double *vecchia_fitted_means(const Vecchia *v); // at the train rows, none of which is left out
// All rows inform the inducing points, and only a single row can be taken out of them again. So
// leave groups out of a posterior that has none.
Predictive vecchia_leave_out(const Vecchia *v, const size_t *rows, size_t count);

// The kernel's own metric, or z-scores if the kernel does not depend on distance.
double *neighbor_metric(const Kernel *kernel, const double *x, size_t n, size_t p);
