#include "gp/band.h"

#include "numeric/array.h"

double band_reach(const double *errors, const double *weight, size_t n) {
    const size_t rank = (95 * (n + 1) + 99) / 100;
    return weighted_quantile(errors, weight, n, (double)rank / (double)n);
}
