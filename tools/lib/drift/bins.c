#include "drift/bins.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <gsl/gsl_cdf.h>

enum { STEPS = 32, SCORES = 2 * STEPS + 1 }; // to either side of 0, and in all
enum { MOST_RANKED = 50000 };                // rows, among which the others are placed
enum { NAMED_LEVELS = 192 };                 // the rarer ones share the other bins

static const double STEP = 0.1;

static double *sorted_sample(Cells cells, size_t rows, size_t *count) {
    size_t present = 0;
    for (size_t i = 0; i < rows; i++)
        present += cells.level[i] == HAS_VALUE;
    double *sample = NEW(double, min_size(present, MOST_RANKED) + 1);
    *count = 0;
    for (size_t i = 0, seen = 0; i < rows; i++)
        if (cells.level[i] == HAS_VALUE && seen++ % (present / MOST_RANKED + 1) == 0)
            sample[(*count)++] = cells.value[i];
    double *sorted = sorted_copy(sample, *count);
    FREE(sample);
    return sorted;
}

// Equal values share their middle rank.
static void bin_quantities(Cells cells, size_t rows, uint8_t *bin) {
    size_t count = 0;
    double *sorted = sorted_sample(cells, rows, &count), edges[SCORES - 1];
    for (size_t k = 0; k < LENGTH(edges); k++)
        edges[k] = 2 * (double)count * gsl_cdf_ugaussian_P(STEP * ((double)k - STEPS + 0.5));
    for (size_t i = 0; i < rows; i++) {
        const double value = cells.value[i];
        const size_t ranks = count_below(sorted, count, value) +
                             count_below(sorted, count, nextafter(value, INFINITY));
        bin[i] =
            (uint8_t)(cells.level[i] == HAS_VALUE ? count_below(edges, LENGTH(edges), (double)ranks)
                                                  : SCORES + cells.level[i]);
    }
    FREE(sorted);
}

static void bin_levels(Cells cells, size_t rows, uint8_t *bin) {
    double *size = NEW(double, cells.levels);
    for (size_t i = 0; i < rows; i++)
        size[cells.level[i]]++;
    size_t *order = falling_order(size, cells.levels), *rank = code_order(order, cells.levels);
    for (size_t i = 0; i < rows; i++) {
        const size_t own = rank[cells.level[i]];
        bin[i] =
            (uint8_t)(own < NAMED_LEVELS ? own
                                         : NAMED_LEVELS + own % (MOST_DRIFT_BINS - NAMED_LEVELS));
    }
    FREE(rank);
    FREE(order);
    FREE(size);
}

Bins bins_of(Cells cells, size_t rows) {
    Bins bins = {.of_row = NEW(uint8_t, rows)};
    (cells.value ? bin_quantities : bin_levels)(cells, rows, bins.of_row);
    size_t size[MOST_DRIFT_BINS] = {0};
    uint8_t place[MOST_DRIFT_BINS] = {0};
    for (size_t i = 0; i < rows; i++)
        size[bins.of_row[i]]++;
    for (size_t k = 0; k < MOST_DRIFT_BINS; k++)
        if (size[k] > 0) {
            bins.score[bins.count] = cells.value && k < SCORES ? STEP * ((double)k - STEPS) : NAN;
            bins.share[bins.count] = (double)size[k] / (double)rows;
            place[k] = (uint8_t)bins.count++;
        }
    for (size_t i = 0; i < rows; i++)
        bins.of_row[i] = place[bins.of_row[i]];
    return bins;
}
