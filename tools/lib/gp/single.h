// The exact posterior mean from a factor in single precision, which takes half the time and memory.
// It is that of a covariance whose entries are off by about a part in a million.
#pragma once

#include "base/status.h"
#include "gp/exact.h"

static inline double single_bytes(size_t rows) {
    return bytes_for(rows, rows) / 2;
}

// Gives `exact` its α, and keeps no factor. It also predicts each of the listed rising `rows` from
// all the others, and writes a row of outputs for each. That is nearly free for a fifth of the
// rows.
Status single_solve(const TrainingSet *train, const size_t *rows, size_t count, Exact *exact,
                    double *left_out);
