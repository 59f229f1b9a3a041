// Learns an AutoPrior by Adam on the leave-one-out criterion, a block of rows at a time.
#pragma once

#include "gp/auto/parameterisation.h"
#include "gp/auto/sample.h"

// Of θ, which is the family's and then the link's.
size_t descent_size(const Family *family, const Sample *sample);

// The criterion on some rows, or NaN. Adds its derivative by θ. A cluster's rows must be adjacent.
double descent_loss(const Family *family, const Sample *sample, const double *theta,
                    const size_t *drawn, size_t drawn_count, double *by_theta);

// Searches on the rows of `pool` alone. Returns a new prior.
AutoPrior descend(const Family *family, const Sample *sample, const size_t *pool, size_t count,
                  size_t steps, size_t seed);
