#include "gp/conditioning_set.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/small_cholesky_simd.h"

#include <string.h>

enum { LARGEST_SMALL = 200 }; // neighbours, past which LAPACK is the quicker

// Below the neighbours are the row itself, and then one for y.
Locale locale_new(size_t most_neighbors, size_t dim) {
    const size_t side = (most_neighbors + 2 + SMALL_STEP) / SMALL_STEP * SMALL_STEP;
    return (Locale){.dim = dim,
                    .rows = NEW(size_t, side),
                    .x = NEW(double, side *dim),
                    .w = NEW(double, side),
                    .room = matrix_view(allocate_aligned(side * side, sizeof(double)), side, side)};
}

void locale_free(Locale *locale) {
    FREE(locale->rows);
    FREE(locale->x);
    FREE(locale->w);
    matrix_free(locale->room);
}

Points locale_gather(const Locale *locale, const Kernel *kernel, const double *train,
                     const double *row) {
    const size_t m = locale->count, dim = locale->dim;
    for (size_t j = 0; j <= m; j++) {
        const double *from = j < m ? train + locale->rows[j] * dim : row;
        for (size_t d = 0; d < dim; d++)
            locale->x[j * dim + d] = from[d];
    }
    return points_new(kernel, locale->x, m + 1, dim);
}

Matrix locale_covariance(const Locale *locale, const Points *points) {
    const size_t size = locale->count + 1;
    for (size_t j = 0; j < size; j += PANEL) {
        const size_t width = min_size(PANEL, size - j);
        for (size_t c = j; c < j + width; c++) // what the last factoring left outside the triangle
            memset(entry(locale->room, size, c), 0, (locale->room.rows - size) * sizeof(double));
        node_fill(points, kernel_root(points->kernel), j, (Rows){.first = j},
                  submatrix(locale->room, j, j, size - j, width));
    }
    return submatrix(locale->room, 0, 0, size, size);
}

static bool factor(Matrix a) {
    const size_t m = a.columns;
    if (m <= LARGEST_SMALL)
        return SIMD_PICK(small_cholesky)(a);
    if (!cholesky(submatrix(a, 0, 0, m, m)))
        return false;
    solve_right(submatrix(a, m, 0, a.rows - m, m), transpose(submatrix(a, 0, 0, m, m)));
    return true;
}

double locale_solve(const Locale *locale, double *y) {
    const size_t m = locale->count;
    const Matrix a = submatrix(locale->room, 0, 0, y ? m + 2 : m + 1, m);
    for (size_t j = 0; y && j < m; j++)
        *entry(a, m + 1, j) = y[j];
    if (!factor(a))
        return NAN;
    double variance = *entry(locale->room, m, m);
    for (size_t j = 0; j < m; j++) {
        locale->w[j] = *entry(a, m, j);
        variance -= square(locale->w[j]);
    }
    SIMD_PICK(small_back_solve)(a, locale->w);
    for (size_t j = 0; y && j < m; j++)
        y[j] = *entry(a, m + 1, j);
    if (y)
        SIMD_PICK(small_back_solve)(a, y);
    return variance < 0 ? 0 : variance;
}
