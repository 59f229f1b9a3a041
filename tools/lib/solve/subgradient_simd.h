// The steps of subgradient.c, a run of rows at a time. They see the features in single precision,
// which is far finer than their own noise. One rounding can change a whole path, so this is built
// without fused multiply-adds, and every processor takes the same path.
#pragma once

#include "base/memory.h"
#include "numeric/simd.h"

enum { QUAD = 4, OCTET = 8, RUN_ROWS = 2 * QUAD };

typedef float Quad __attribute__((vector_size(QUAD * sizeof(float))));
typedef float Octet __attribute__((vector_size(OCTET * sizeof(float))));

// A number for each row of a run.
typedef union {
    float at[RUN_ROWS];
    Quad half[2];
} PerRow;

// Rows that are always visited together, in order. A short run is padded with zeros.
typedef struct {
    PerRow sign, weight;    // the weights have a mean of 1
    PerRow violations;      // how often the row has been inside the margin
    PerRow shift[RUN_ROWS]; // what a row's step adds to the scores of those after it
    Octet x[][RUN_ROWS];    // centred, and times the sign; x[k][r] has row r's kth eight features
} Run;

// The features are divided by the roots of their λ, which makes the penalty ‖w‖²/2. After t steps w
// is v/t, so that a step adds a row to v and shrinks nothing.
typedef struct {
    size_t rows, rows_per_run, run_count, octets;
    char *runs;
    float bias_rate;  // the bias's step is this over t
    double unsettled; // the steps in which the bias shrinks with w
    double t, b, *v;
    Octet *rounded;      // v
    double burn_in;      // the steps before w is first added to the total
    double *total, kept; // Σw, and its count of terms
} Descent;

static inline size_t run_size(size_t octets) {
    return sizeof(Run) + octets * RUN_ROWS * sizeof(Octet);
}

static inline Run *run_at(const Descent *descent, size_t i) {
    return (Run *)(descent->runs + i * run_size(descent->octets));
}

static inline size_t rows_in_run(const Descent *descent, size_t i) {
    return min_size(descent->rows_per_run, descent->rows - i * descent->rows_per_run);
}

// Sets the shifts, from the rest.
typedef void RunPrepare(Run *run, size_t octets);
SIMD_DECLARE(RunPrepare, run_prepare);

// Visits as many runs as there are. `first` and `stride` are less than that count.
typedef void DescentEpoch(Descent *descent, size_t first, size_t stride);
SIMD_DECLARE(DescentEpoch, descent_epoch);
