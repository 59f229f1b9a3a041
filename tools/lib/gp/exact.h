// The exact posterior for several outputs, from one Cholesky factor.
#pragma once

#include "gp/observed.h"
#include "gp/posterior.h"

// Free the posterior however it ends. Without `keeps_factor`, it gives only means.
Status exact_fit(const Observed *observed, bool keeps_factor, Posterior *posterior);
void exact_drop_factor(Posterior *posterior);

Forecast exact_predict(const Posterior *posterior, const double *x, size_t rows,
                       bool wants_variance);

// For each of these train rows, what the others say of it.
Forecast exact_leave_out(const Posterior *posterior, const Observed *observed, const size_t *rows,
                         size_t count);
