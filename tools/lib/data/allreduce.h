// Statistics of the whole data set, by an all-reduce over the MPI ranks that each hold a part of
// it. Every rank gets the same result, and must make the same calls in the same order.
#pragma once

#include "data/data.h"

bool data_has_all_rows(const Data *data);

// `count` is how many items this rank has, such as the rows of one fold.
size_t global_count(const Data *data, size_t count);
size_t global_offset(const Data *data, size_t count); // how many the lower ranks have
double *global_values(const Data *data, const double *values, size_t count);
char **global_texts(const Data *data, char *const *texts, size_t count);

void global_sums(const Data *data, double *sums, size_t count);  // in place
double global_variance(const Data *data);                        // of all feature values together
void global_ranges(const Data *data, double *low, double *high); // of each feature
