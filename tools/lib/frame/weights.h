// The rows' weights. A learner that is given some copies them to .fit_weight, where they hold for
// the rest of the pipe.
#pragma once

#include "frame/roles.h"

// The column that is named, or else .fit_weight, or else NULL.
const Column *weight_column(const Table *table, NameList name);
void put_weights(Table *table, const Column *column);

// Returns `column`, unless the user did not name it and it has a gap in the listed rows, which an
// earlier learner may not have needed. It then warns, and returns NULL.
const Column *weights_if_whole(const Column *column, NameList name, const size_t *rows,
                               size_t count);

// The feature that .fit_weight was copied from, which is no feature to a later learner either.
Column *source_of_weights(const Table *table);
// For a projected table. It keeps the weights' source off the disk, which is for features only.
void need_weights(Table *head, NameList name);

// The listed rows' weights, or ones if `column` is NULL. Drops the rows of weight zero.
double *weigh_rows(const Column *column, size_t *rows, size_t *count);

// The same, for a fit that counts a row as that many copies, and needs a row. Weights that are all
// below 1 cannot be copies, and are scaled so that the greatest is 1.
double *weigh_as_copies(const Column *column, size_t *rows, size_t *count);
