// K ≈ FFᵀ by randomly pivoted Cholesky (Chen, Epperly, Tropp and Webber 2022): pivots are drawn
// in blocks, in proportion to the diagonal that is still unexplained. Each rank holds its share
// of the rows of F.
#pragma once

#include "data/comm.h"
#include "kernel/matrices.h"

typedef struct {
    const Communicator *comm;
    Span span;
    Matrix f;           // span.count × the rank reached
    double unexplained; // the mean diagonal of K − FFᵀ
} Sketch;

// Stops at `most_rank`, or once the trace of K − FFᵀ is below `enough`.
Sketch sketch_new(const Communicator *comm, const Points *points, size_t most_rank, double enough);
