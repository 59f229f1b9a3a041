// Facts about the whole of the data, of which a process may hold only a part. They are the same in
// every process, and each must ask for them in the same order.
#pragma once

#include "numeric/data.h"

bool data_is_whole(const Data *data);

// `count` is of some of this part's rows, or of anything else that each part has a run of.
size_t whole_count(const Data *data, size_t count);
size_t whole_offset(const Data *data, size_t count); // where this part's run starts
double *whole_values(const Data *data, const double *values, size_t count);
char **whole_texts(const Data *data, char *const *texts, size_t count);

void whole_sums(const Data *data, double *sums, size_t count);  // in place of this part's
double whole_variance(const Data *data);                        // of all feature values together
void whole_ranges(const Data *data, double *low, double *high); // of each feature
