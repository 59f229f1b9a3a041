// What is slow to find in a Vecchia posterior, and small enough to save. With it, a loaded model
// answers its first row without a pass over the train rows.
#pragma once

#include "base/archive.h"

typedef struct {
    size_t rank, *inducing; // the train rows that are the inducing points
    size_t *order;          // of all rows, in the index of neighbours
    double *beta;           // `rank` numbers for each output
    double *beta_root;      // a lower triangle, column after column
} VecchiaDigest;

// For a posterior of n rows.
void vecchia_digest_store(Archive *file, VecchiaDigest *digest, size_t n, size_t outputs);
void vecchia_digest_free(VecchiaDigest *digest);
