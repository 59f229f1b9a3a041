#include "gp/band.h"

#include "base/memory.h"
#include "numeric/array.h"

double band_reach(const double *errors, size_t n) {
    double *sorted = sorted_copy(errors, n);
    const double reach = sorted[min_size((95 * (n + 1) + 99) / 100, n) - 1];
    free(sorted);
    return reach;
}
