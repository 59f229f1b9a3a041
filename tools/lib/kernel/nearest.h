// The rows nearest to a point, from a k-d tree.
#pragma once

#include <stddef.h>

typedef struct Nearest Nearest;

// Column d counts `scale[d]` times over. The last columns may hold `codes`, which are 1 apart if
// they differ. Distances are in single precision. `order` is optional, and spares sorting the rows.
Nearest *nearest_new(const double *rows, size_t count, size_t dim, const double *scale,
                     size_t codes, const size_t *order);
const size_t *nearest_order(const Nearest *index);
void nearest_free(Nearest *index);

// From now on, excluding a row excludes its whole group. It copies the groups.
void nearest_set_groups(Nearest *index, const size_t *group);

// Makes the search approximate. In many dimensions an exact one reads most of the rows. Once it has
// read this many, it only enters boxes that are nearer and nearer.
void nearest_set_patience(Nearest *index, size_t rows);

// Writes up to `wanted` of the rows below `limit`, other than `except`, and returns how many.
size_t nearest_find(const Nearest *index, const double *point, size_t limit, size_t except,
                    size_t wanted, size_t *found);
