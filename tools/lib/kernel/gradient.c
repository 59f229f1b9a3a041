#include "kernel/gradient.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "kernel/signs_simd.h"
#include "numeric/array.h"

#include <stdatomic.h>

static const double WIDEST_EXPANDED = 1e7; // γΣz², past which differences are summed pair by pair

typedef enum { WEIGH_BY_VALUES, WEIGH_BY_SLOPES, ONLY_ADD_UP, ADD_UP_BY_SHAPE } Weighing;

// The product of M's lower triangle with a node's values or a leaf's slopes, a strip at a time.
typedef struct {
    const Points *points;
    size_t node;
    Weighing kind;
    Matrix m;
    double *totals; // for each column
    _Atomic size_t next_column;
} Strips;

static void weigh_strip(const Strips *s, size_t i, Matrix buffer) {
    const size_t n = s->points->count;
    const Matrix strip = submatrix(buffer, 0, 0, n - i, min_size(PANEL, n - i));
    LeafPoints leaf = s->points->leaves[s->node];
    leaf.formula.by_shape = s->kind == ADD_UP_BY_SHAPE;
    if (s->kind == WEIGH_BY_SLOPES || s->kind == ADD_UP_BY_SHAPE)
        leaf_fill(&leaf, s->kind == WEIGH_BY_SLOPES, i, (Rows){.first = i}, strip);
    else
        node_fill(s->points, s->node, i, (Rows){.first = i}, strip);
    for (size_t c = 0; c < strip.columns; c++) {
        double *column = entry(s->m, i + c, i + c);
        const double *factor = entry(strip, c, c);
        s->totals[i + c] = 2 * blas_dot(column, factor, n - i - c) - *column * *factor;
        if (s->kind == WEIGH_BY_VALUES || s->kind == WEIGH_BY_SLOPES)
            multiply_each(column, factor, n - i - c);
    }
}

static void weigh_strips(void *context, size_t thread) {
    (void)thread;
    Strips *strips = context;
    const Matrix buffer = matrix_new(strips->points->count, PANEL);
    for (size_t i = 0; (i = atomic_fetch_add(&strips->next_column, PANEL)) < buffer.rows;)
        weigh_strip(strips, i, buffer);
    matrix_free(buffer);
}

// Returns the sum of the products over the whole of M, and may leave them in M.
static double weigh(const Points *points, size_t node, Weighing kind, Matrix m) {
    const size_t n = points->count;
    Strips strips = {
        .points = points, .node = node, .kind = kind, .m = m, .totals = NEW(double, n)};
    parallel_for(weigh_strips, &strips, threads_for(n, n / 2), true);
    const double total = sum(strips.totals, n);
    FREE(strips.totals);
    return total;
}

// Σᵢⱼ Gᵢⱼ(zᵢ − zⱼ)², pair by pair.
static double weighted_squared_differences(Matrix g, const double *z, size_t stride) {
    double total = 0;
    for (size_t j = 0; j < g.columns; j++)
        for (size_t i = j + 1; i < g.rows; i++)
            if (*entry(g, i, j) != 0)
                total += 2 * *entry(g, i, j) * square(z[i * stride] - z[j * stride]);
    return total;
}

// The leaf's rows as columns, and then a column of ones. Where only differences count, they are
// taken from the first row, which saves digits.
static Matrix columns_of(const LeafPoints *points) {
    const size_t n = points->count, p = points->panels.dim;
    const Matrix z = matrix_new(n, p + 1);
    for (size_t i = 0; i < n; i++) {
        for (size_t d = 0; d < p; d++)
            *entry(z, i, d) = points->rows[i * p + d] -
                              (points->formula.traits.is_stationary ? points->rows[d] : 0);
        *entry(z, i, p) = 1;
    }
    return z;
}

// With G = M ∘ slope, the derivative of Σ MᵢⱼKᵢⱼ by each z(i, d): a new matrix, of z's shape.
static Matrix gradient_by_rows(const Formula *formula, Matrix g, Matrix z) {
    const size_t n = z.rows, p = z.columns - 1;
    const Matrix grad_z = matrix_new(n, p + 1);
    const double *total = entry(grad_z, 0, p); // G1
    if (formula->traits.is_l1) {
        multiply_symmetric(g, submatrix(z, 0, p, n, 1), submatrix(grad_z, 0, p, n, 1));
        SIMD_PICK(add_signed_sums)(g, submatrix(z, 0, 0, n, p), grad_z);
    } else {
        multiply_symmetric(g, z, grad_z);
    }
    for (size_t d = 0; d < p; d++)
        for (size_t i = 0; i < n; i++) {
            const double value = *entry(z, i, d), sum = *entry(grad_z, i, d);
            const double sign = (value > 0) - (value < 0);
            if (formula->traits.is_l1)
                *entry(grad_z, i, d) =
                    2 * ((formula->traits.is_stationary ? 0 : sign * total[i]) - sum);
            else if (formula->traits.is_stationary)
                *entry(grad_z, i, d) = 4 * formula->gamma * (sum - value * total[i]);
            else
                *entry(grad_z, i, d) = 2 * sum;
        }
    return grad_z;
}

typedef struct {
    const Points *points;
    double *gradient, *by_rows;
} Contraction;

// Raising ln γ stretches a column by half as much, so its derivative is ½ Σᵢ zᵢ ∂/∂zᵢ. For squared
// differences that sum cancels badly once z spans very many length scales.
static double by_log_gamma(const LeafPoints *leaf, Matrix g, Matrix z, Matrix grad_z, size_t d) {
    const Formula *formula = &leaf->formula;
    const double *column = entry(z, 0, d);
    if (formula->traits.is_stationary && !formula->traits.is_l1 &&
        formula->gamma * dot(column, column, z.rows) > WIDEST_EXPANDED)
        return -formula->gamma * weighted_squared_differences(g, leaf->rows + d, leaf->panels.dim);
    return dot(column, entry(grad_z, 0, d), z.rows) / 2;
}

// The chain rule through a periodic leaf's cosines and sines, to the columns' values and the
// period.
static void add_periodic(const Contraction *c, const LeafPoints *leaf, Matrix grad_z, double factor,
                         double *by_period) {
    const size_t width = leaf->panels.dim, dim = leaf->full_dim;
    for (size_t d = 0; d < width; d += 2) {
        const size_t column = leaf_column(leaf->leaf, d / 2);
        const double *x = c->points->rows + column;
        for (size_t i = 0; i < leaf->count; i++) {
            const double *z = leaf->rows + i * width + d;
            const double by_value = factor * 2 * M_PI / leaf->formula.shape *
                                    (z[0] * *entry(grad_z, i, d + 1) - z[1] * *entry(grad_z, i, d));
            *by_period -= (x[i * dim] - *x) * by_value;
            if (c->by_rows)
                c->by_rows[i * dim + column] += by_value;
        }
    }
}

static void add_leaf(const Contraction *c, size_t node, Matrix m, double factor) {
    const LeafPoints *leaf = &c->points->leaves[node];
    double *gradient = c->gradient + leaf->leaf->first_parameter;
    if (leaf->formula.kind == KERNEL_CONSTANT) {
        *gradient += factor * weigh(c->points, node, ONLY_ADD_UP, m);
        return;
    }
    if (leaf->formula.kind == KERNEL_TABULAR) {
        tabular_add_gradient(&leaf->tabular,
                             c->points->kernel->parameters + leaf->leaf->first_parameter,
                             leaf->rows, m, factor, gradient, c->by_rows);
        return;
    }
    if (leaf->leaf->parameter_count == 0 && !c->by_rows)
        return;
    double *by_shape = gradient + leaf->leaf->parameter_count;
    const bool is_periodic = leaf->formula.kind == KERNEL_PERIODIC;
    if (leaf->formula.kind == KERNEL_RQ)
        *by_shape += factor * weigh(c->points, node, ADD_UP_BY_SHAPE, m);
    const double slope = leaf_uniform_slope(leaf);
    if (isnan(slope))
        weigh(c->points, node, WEIGH_BY_SLOPES, m);
    else
        factor *= slope;
    const Matrix z = columns_of(leaf), grad_z = gradient_by_rows(&leaf->formula, m, z);
    for (size_t d = 0; d < leaf->panels.dim; d++) {
        if (leaf->leaf->parameter_count > 0)
            gradient[leaf->scale ? d : 0] += factor * by_log_gamma(leaf, m, z, grad_z, d);
        if (!c->by_rows || is_periodic)
            continue;
        const double stretch = factor * (leaf->scale ? leaf->scale[d] : 1);
        for (size_t i = 0; i < z.rows; i++)
            c->by_rows[i * leaf->full_dim + leaf_column(leaf->leaf, d)] +=
                stretch * *entry(grad_z, i, d);
    }
    if (is_periodic)
        add_periodic(c, leaf, grad_z, factor, by_shape);
    matrix_free(z);
    matrix_free(grad_z);
}

// Adds `factor` times the contraction of the subtree's derivatives with M.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
static void contract(const Contraction *c, size_t at, Matrix m, double factor) {
    const Points *points = c->points;
    const Kernel *kernel = points->kernel;
    const Node *node = &kernel->nodes[at];
    if (node->operation == NODE_LEAF) {
        add_leaf(c, at, m, factor);
        return;
    }
    if (node->operation == NODE_PRODUCT && node_is_constant(&kernel->nodes[node->left])) {
        // The usual case, a variance times a shape, needs no copy of M.
        const size_t k = kernel->nodes[node->left].leaf.first_parameter;
        factor *= kernel->parameters[k];
        c->gradient[k] += factor * weigh(points, node->right, ONLY_ADD_UP, m);
        contract(c, node->right, m, factor);
        return;
    }
    const Matrix for_right = matrix_copy_lower(m);
    if (node->operation == NODE_PRODUCT) {
        weigh(points, node->left, WEIGH_BY_VALUES, for_right);
        weigh(points, node->right, WEIGH_BY_VALUES, m);
    }
    contract(c, node->right, for_right, factor);
    matrix_free(for_right);
    contract(c, node->left, m, factor);
}

void kernel_gradient(const Points *points, Matrix m, double *gradient, double *by_rows) {
    matrix_clear(vector_view(gradient, points->kernel->parameter_count));
    if (by_rows)
        matrix_clear(vector_view(by_rows, points->count * points->dim));
    contract(&(Contraction){points, gradient, by_rows}, kernel_root(points->kernel), m, 1);
}
