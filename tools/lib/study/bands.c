#include "study/bands.h"

#include "base/memory.h"
#include "numeric/array.h"

enum { FEWEST_AT_EDGES = 12 };
static const double MOST_STRAYS = 0.02;
// An even density gives 1/2, and normal clusters that barely touch give over 2/3.
static const double MOST_THINNING = 0.58;

// For each row, the median of y among the rows with its x. It puts the bands in order.
static double *band_medians(const double *x, const double *y, size_t count) {
    size_t *order = sort_order(x, count);
    double *medians = NEW(double, count), *values = gather(y, 1, order, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && x[order[end]] == x[order[start]])
            end++;
        double *sorted = sorted_copy(values + start, end - start);
        for (size_t k = start; k < end; k++)
            medians[order[k]] = quantile(sorted, end - start, 0.5);
        FREE(sorted);
    }
    FREE(values);
    FREE(order);
    return medians;
}

// The range of `reach` rows on each side of an edge, as a share of the range of twice as many.
static double thinning_at(const double *edge, size_t reach) {
    const double near = edge[reach - 1] - *(edge - reach);
    const double far = edge[2 * reach - 1] - *(edge - 2 * reach);
    return far > 0 ? near / far : 1;
}

bool are_bands_of(const double *x, const double *y, size_t count) {
    double *medians = band_medians(x, y, count), *sorted = sorted_copy(y, count), thinning = 0;
    size_t *order = sort_order(medians, count), strays = 0, at_edges = 0;
    for (size_t before = 0, start = 0, end = 0; start < count; before = start, start = end) {
        while (end < count && medians[order[end]] == medians[order[start]])
            end++;
        for (size_t k = start; k < end; k++)
            strays += y[order[k]] < sorted[start] || y[order[k]] > sorted[end - 1];
        const size_t reach = min_size(start - before, end - start) / 4;
        if (reach > 0)
            thinning += (double)reach * thinning_at(sorted + start, reach);
        at_edges += reach;
    }
    FREE(order);
    FREE(sorted);
    FREE(medians);
    return (double)strays <= MOST_STRAYS * (double)count && at_edges >= FEWEST_AT_EDGES &&
           thinning < MOST_THINNING * (double)at_edges;
}
