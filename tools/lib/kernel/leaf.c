#include "kernel/leaf.h"

#include "base/memory.h"
#include "numeric/array.h"

// Σ √γ|x|, or else Σ γx².
static double scaled_norm(const Leaf *leaf, const double *gamma, const double *x, size_t dim) {
    double norm = 0;
    for (size_t d = 0; d < leaf_width(leaf, dim); d++) {
        const double own =
            leaf->parameter_count == 0 ? 1 : gamma[leaf->parameter_count > 1 ? d : 0];
        const double value = x[leaf_column(leaf, d)] - leaf_origin(leaf, d);
        norm += leaf->kind == KERNEL_BROWNIAN ? sqrt(own) * fabs(value) : own * square(value);
    }
    return norm;
}

double leaf_diagonal(const Leaf *leaf, const double *parameters, const double *x, size_t dim) {
    const double *own = parameters + leaf->first_parameter;
    switch ((LeafKind)leaf->kind) {
    case KERNEL_LINEAR:
        return scaled_norm(leaf, own, x, dim) + leaf->coef0;
    case KERNEL_BROWNIAN:
        return scaled_norm(leaf, own, x, dim);
    case KERNEL_POLY:
        return pow(scaled_norm(leaf, own, x, dim) + leaf->coef0, (double)leaf->degree);
    case KERNEL_CONSTANT:
        return *own;
    case KERNEL_TABULAR:
        return tabular_diagonal(leaf->tabular, own, x, dim);
    case KERNEL_RBF:
    case KERNEL_MATERN12:
    case KERNEL_MATERN32:
    case KERNEL_MATERN52:
    case KERNEL_RQ:
    case KERNEL_PERIODIC:
    case KERNEL_LAPLACE:
        break;
    }
    return 1;
}

static double *rows_on_circles(const LeafPoints *points, const double *x, size_t count) {
    const size_t width = points->panels.dim / 2;
    const double period = points->formula.shape;
    double *z = NEW(double, 2 * count * width);
    for (size_t k = 0; k < count * width; k++) {
        const double value = x[k / width * points->full_dim + leaf_column(points->leaf, k % width)];
        sincos(2 * M_PI * (fmod(value, period) / period), &z[2 * k + 1], &z[2 * k]);
    }
    return z;
}

// The rows as the leaf sees them, or NULL if that is as they are.
static double *transformed_rows(const LeafPoints *points, const double *x, size_t count) {
    if (points->formula.kind == KERNEL_PERIODIC)
        return rows_on_circles(points, x, count);
    const Leaf *leaf = points->leaf;
    if (!points->scale && leaf->column_count == 0 && leaf->origin_count == 0)
        return NULL;
    const size_t width = points->panels.dim;
    double *z = NEW(double, count *width);
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < width; d++)
            z[i * width + d] =
                (x[i * points->full_dim + leaf_column(leaf, d)] - leaf_origin(leaf, d)) *
                (points->scale ? points->scale[d] : 1);
    return z;
}

static Formula formula_of(const Leaf *leaf, const double *own) {
    const LeafTraits *traits = leaf_traits(leaf->kind);
    return (Formula){.kind = leaf->kind,
                     .traits = *traits,
                     .gamma = leaf->parameter_count == 1 ? *own : 1,
                     .coef0 = leaf->coef0,
                     .degree = leaf->degree,
                     .shape = traits->has_shape ? own[leaf->parameter_count] : 0};
}

LeafPoints leaf_points_new(const Leaf *leaf, const double *parameters, const double *rows,
                           size_t count, size_t dim) {
    const double *own = parameters + leaf->first_parameter;
    LeafPoints points = {
        .leaf = leaf, .formula = formula_of(leaf, own), .count = count, .full_dim = dim};
    if (leaf->kind == KERNEL_CONSTANT)
        return points;
    if (leaf->kind == KERNEL_TABULAR) {
        points.rows = rows;
        points.tabular = tabular_new(leaf->tabular, own, rows, count, dim);
        return points;
    }
    points.panels.dim = leaf_width(leaf, dim) * (leaf->kind == KERNEL_PERIODIC ? 2 : 1);
    if (leaf->parameter_count > 1) {
        points.scale = NEW(double, leaf->parameter_count);
        for (size_t d = 0; d < leaf->parameter_count; d++)
            points.scale[d] = sqrt(own[d]);
    }
    points.own_rows = transformed_rows(&points, rows, count);
    points.rows = points.own_rows ? points.own_rows : rows;
    points.panels = panels_of(points.rows, count, points.panels.dim);
    return points;
}

void leaf_points_free(LeafPoints *points) {
    FREE(points->scale);
    FREE(points->own_rows);
    FREE(points->panels.at);
    tabular_free(&points->tabular);
}

void leaf_fill(const LeafPoints *points, bool slope, size_t from, Rows rows, Matrix out) {
    if (points->formula.kind == KERNEL_CONSTANT) {
        matrix_fill(out, points->formula.gamma);
        return;
    }
    if (points->formula.kind == KERNEL_TABULAR) {
        tabular_fill(&points->tabular, from,
                     rows.x ? rows.x : points->rows + rows.first * points->full_dim, out);
        return;
    }
    double *z = rows.x ? transformed_rows(points, rows.x, out.columns) : NULL;
    const double *x = rows.x ? rows.x : points->rows + rows.first * points->panels.dim;
    panels_fill(&points->formula, slope, points->panels, from, z ? z : x, out);
    FREE(z);
}

double leaf_uniform_slope(const LeafPoints *points) {
    const Formula *formula = &points->formula;
    if (formula->kind == KERNEL_LINEAR)
        return 1;
    if (formula->kind == KERNEL_BROWNIAN)
        return sqrt(formula->gamma) / 2;
    return formula->kind == KERNEL_POLY && formula->degree == 1 ? formula->gamma : NAN;
}

void leaf_add_product(const LeafPoints *points, const double *v, const double *x, size_t rows,
                      double *out) {
    double *z = transformed_rows(points, x, rows);
    panels_add_product(&points->formula, points->panels, v, z ? z : x, rows, out);
    FREE(z);
}
