// Dividing units (rows, or groups of rows) at random or in order. A unit's stratum is a number
// below `strata`.
#pragma once

#include "numeric/random.h"

#include <stdbool.h>

// The ceiling of fraction × count, taking the fraction as the decimal that was typed.
size_t partition_size(double fraction, size_t count);

// Marks `wanted` units. For a fresh generator they are the test rows of scikit-learn's
// train_test_split, stratified if `stratum` is given.
bool *partition_choose(Random *random, const size_t *stratum, size_t strata, size_t count,
                       size_t wanted);

// A fold for each unit, even in size and within each stratum. `stratum` and `size` may be NULL.
size_t *partition_folds(Random *random, const size_t *stratum, size_t strata, const size_t *size,
                        size_t count, size_t folds);

// A fold for each row, which keeps groups whole, or with times is a stretch of them. Both are
// numbered with no gaps. Any of the three arrays may be NULL; a `class` is below `classes`.
typedef struct {
    size_t rows, classes;
    const size_t *class, *group, *time;
} RowStructure;

size_t count_units(const RowStructure *rows); // its times, groups or rows, and so the most folds
size_t *partition_rows(const RowStructure *rows, size_t folds, size_t seed);

// A fold for each unit, as unbroken runs of about the same size. There are no more folds than
// units.
size_t *partition_runs(const size_t *size, size_t count, size_t folds);
