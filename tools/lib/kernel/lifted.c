#include "kernel/lifted.h"

#include "base/memory.h"
#include "numeric/array.h"

enum { NARROWEST = 16 };
// The most that γ‖x‖² may be on average, which costs a sum about one digit, and for any one point.
static const double WIDEST_SPREAD = 8, FARTHEST = 500;

// Writes x less the mean, and returns its squared length.
static double center_row(const double *x, const double *mean, size_t dim, double *out) {
    for (size_t d = 0; d < dim; d++)
        out[d] = x[d] - mean[d];
    return dot(out, out, dim);
}

Lifted lifted_new(const LeafPoints *points) {
    const size_t n = points->count, dim = points->full_dim, width = dim + 2;
    if (points->formula.kind != KERNEL_RBF || points->own_rows || dim < NARROWEST)
        return (Lifted){0};
    double *mean = NEW(double, dim), *rows = NEW(double, n *width);
    for (size_t i = 0; i < n; i++)
        add_multiple(mean, 1 / (double)n, points->rows + i * dim, dim);
    double total = 0, most = 0;
    for (size_t i = 0; i < n; i++) {
        double *row = rows + i * width;
        row[dim] = center_row(points->rows + i * dim, mean, dim, row);
        row[dim + 1] = 1;
        total += points->formula.gamma * row[dim];
        most = fmax(most, points->formula.gamma * row[dim]);
    }
    Lifted lifted = {points->formula, mean, {0}};
    lifted.formula.is_lifted = true;
    if (total <= WIDEST_SPREAD * (double)n && most <= FARTHEST)
        lifted.panels = panels_of(rows, n, width);
    else
        lifted_free(&lifted);
    FREE(rows);
    return lifted;
}

void lifted_free(Lifted *lifted) {
    FREE(lifted->mean);
    FREE(lifted->panels.at);
    *lifted = (Lifted){0};
}

void lifted_add_product(const Lifted *lifted, const double *v, const double *x, size_t rows,
                        double *out) {
    const size_t width = lifted->panels.dim, dim = width - 2;
    double *z = NEW(double, rows *width);
    for (size_t i = 0; i < rows; i++) {
        double *row = z + i * width;
        row[dim] = 1;
        row[dim + 1] = center_row(x + i * dim, lifted->mean, dim, row);
        scale_by(row, -2, dim);
    }
    panels_add_product(&lifted->formula, lifted->panels, v, z, rows, out);
    FREE(z);
}
