#include "kernel/panels.h"

#include "base/memory.h"

enum { PIECE = 1024 }; // points that stay in cache while a strip of rows passes over them

Panels panels_of(const double *rows, size_t count, size_t dim) {
    // Vector code may read up to three panels past the last.
    double *at = allocate_aligned((padded(count) + 3 * PANEL) * dim, sizeof(double));
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < dim; d++)
            at[panel_offset(dim, i, d)] = rows[i * dim + d];
    return (Panels){count, dim, at};
}

void panels_fill(const Formula *formula, bool slope, Panels points, size_t from, const double *x,
                 Matrix out) {
    KernelTile *tile = SIMD_PICK(kernel_tile);
    for (size_t j = 0; j < out.rows; j += PIECE)
        tile(formula, slope, points, from + j, x,
             submatrix(out, j, 0, min_size(PIECE, out.rows - j), out.columns));
}

void panels_add_product(const Formula *formula, Panels points, const double *v, const double *x,
                        size_t rows, double *out) {
    KernelSum *add = SIMD_PICK(kernel_sum);
    for (size_t j = 0; j < points.count; j += PIECE)
        add(formula, points, j, min_size(j + PIECE, points.count), v, x, rows, out);
}
