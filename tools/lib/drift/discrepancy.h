// The squared maximum mean discrepancy (Gretton, Borgwardt, Rasch, Schölkopf and Smola 2012)
// between the sides, for each of the contrasts and several kernels. The first kernel gives the size
// of effect.
#pragma once

#include "drift/bins.h"
#include "drift/blocks.h"

// Each returns a new matrix: a row for each contrast, and a column for each kernel.
Matrix column_discrepancies(const Bins *bins, const Blocks *blocks, Matrix contrasts);
Matrix joint_discrepancies(const Bins *features, size_t count, const Blocks *blocks,
                           Matrix contrasts, Random *random);
