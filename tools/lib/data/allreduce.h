// Facts about the whole of the data, of which a process may hold only a part. They are the same in
// every process, and each must ask for them in the same order.
#pragma once

#include "data/data.h"

bool data_has_all_rows(const Data *data);

// `count` is of some of this part's rows, or of anything else that each part has a run of.
size_t global_count(const Data *data, size_t count);
size_t global_offset(const Data *data, size_t count); // where this part's run starts
double *global_values(const Data *data, const double *values, size_t count);
char **global_texts(const Data *data, char *const *texts, size_t count);

void global_sums(const Data *data, double *sums, size_t count);  // in place of this part's
double global_variance(const Data *data);                        // of all feature values together
void global_ranges(const Data *data, double *low, double *high); // of each feature
