// One column's kernels are matrices on its bins, so its histograms are all that they need.
#include "drift/discrepancy.h"

#include "base/memory.h"

enum { USUAL, WIDE, NARROW, CHI_SQUARED, TAILS, KERNELS };

// In normal scores, as is TAIL, past which lie 2% of the rows.
static const double BANDWIDTHS[] = {[USUAL] = 1, [WIDE] = 3, [NARROW] = 0.25, [CHI_SQUARED] = 0.25};
static const double TAIL = 2.05;

// Two levels are alike only if they are the same.
static double similarity(const Bins *bins, size_t kernel, size_t i, size_t j) {
    const double a = bins->score[i], b = bins->score[j];
    if (kernel == TAILS)
        return (a > TAIL && b > TAIL) || (a < -TAIL && b < -TAIL);
    return isnan(a - b) ? i == j : exp(-square((a - b) / BANDWIDTHS[kernel]) / 2);
}

// Dividing by the density finds a change in a rare value or level, as a chi-squared test does.
static void fill_kernel(const Bins *bins, size_t kernel, Matrix k) {
    for (size_t j = 0; j < bins->count; j++)
        for (size_t i = 0; i < bins->count; i++)
            *entry(k, i, j) = similarity(bins, kernel, i, j);
    if (kernel != CHI_SQUARED)
        return;
    double density[MOST_DRIFT_BINS];
    multiply(1, k, vector_view(bins->share, bins->count), 0, vector_view(density, bins->count));
    for (size_t j = 0; j < bins->count; j++)
        for (size_t i = 0; i < bins->count; i++)
            *entry(k, i, j) /= sqrt(density[i] * density[j]);
}

Matrix column_discrepancies(const Bins *bins, const Blocks *blocks, Matrix contrasts) {
    const size_t m = bins->count, *start = blocks->sorted.start;
    const Matrix histograms = matrix_new(m, blocks->count), gaps = matrix_new(m, contrasts.columns),
                 k = matrix_new(m, m), smoothed = matrix_new(m, contrasts.columns),
                 out = matrix_new(contrasts.columns, KERNELS);
    for (size_t u = 0; u < blocks->count; u++)
        for (size_t at = start[u]; at < start[u + 1]; at++)
            ++*entry(histograms, bins->of_row[blocks->sorted.rows[at]], u);
    multiply(1, histograms, contrasts, 0, gaps);
    for (size_t kernel = 0; kernel < KERNELS; kernel++) {
        fill_kernel(bins, kernel, k);
        multiply(1, k, gaps, 0, smoothed);
        for (size_t b = 0; b < out.rows; b++)
            *entry(out, b, kernel) = dot(entry(gaps, 0, b), entry(smoothed, 0, b), m);
    }
    matrix_free(histograms);
    matrix_free(gaps);
    matrix_free(k);
    matrix_free(smoothed);
    return out;
}
