// A posterior for many rows. The function is a smooth part, on a basis that all rows inform, plus a
// rest, for which each row looks only at its neighbours (Vecchia's approximation). With
// every row as a neighbour it is exact.
#pragma once

#include "gp/observed.h"

// The rows must be in a random order. The first of them carry the basis.
typedef struct {
    size_t basis;     // functions, at most
    size_t earlier;   // neighbours of a train row among those before it, for fitting the basis
    size_t neighbors; // of a row that is predicted
} VecchiaSizes;

static const VecchiaSizes USUAL_SIZES = {.basis = 400, .earlier = 15, .neighbors = 47};

typedef struct Vecchia Vecchia;

// It goes on borrowing what `observed` does. Neighbours are the nearest once column d is multiplied
// by `scale[d]`.
Vecchia *vecchia_fit(const Observed *observed, const double *scale, VecchiaSizes sizes);
void vecchia_free(Vecchia *v);

// From now on, a row that is left out has no neighbour from its own group.
void vecchia_set_groups(Vecchia *v, const size_t *group);

// A row whose system is numerically singular gets NaN.
Forecast vecchia_predict(const Vecchia *v, const double *x, size_t rows);
double *vecchia_rough_means(const Vecchia *v, const double *x, size_t rows); // from `earlier` many
Forecast vecchia_leave_out(const Vecchia *v, const size_t *rows, size_t count);
