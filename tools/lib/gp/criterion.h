// What the search maximises: the log marginal likelihood, summed over blocks of rows that are taken
// to be independent. With one block it is exact.
#pragma once

#include "gp/likelihood.h"

typedef struct {
    const Likelihood *likelihood;
    Block *blocks;
    size_t count, rows;
} Criterion;

void criterion_add(Criterion *criterion, const Data *data, const size_t *rows, size_t count);
void criterion_clear(Criterion *criterion); // of its blocks

// The kernel is the whole prior covariance, up to the scale. The gradient, if one is wanted, is by
// the logarithms of its parameters. The value is −∞ where a system is numerically singular.
Evidence criterion_at(const Criterion *criterion, const Kernel *kernel, double *gradient);

double criterion_baseline(const Criterion *criterion); // its value if the features said nothing
