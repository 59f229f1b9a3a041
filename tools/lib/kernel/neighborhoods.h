// Equal groups of rows that lie near each other: the leaves of a k-d tree.
#pragma once

#include "data/data.h"

// An order of the rows in which group g of `groups` runs from g·n/groups to (g + 1)·n/groups.
// Feature d counts metric[d] times over.
size_t *neighborhood_order(const Data *data, const double *metric, size_t groups);
