#include "kernel/gradient.h"

#include "base/memory.h"
#include "numeric/array.h"

static const double WIDEST_EXPANDED = 1e7;

typedef enum { WEIGH_BY_VALUES, WEIGH_BY_SLOPES, ONLY_ADD_UP } Weighing;

// Goes down M's lower triangle a strip at a time, against a node's values or a leaf's slopes.
// Returns the sum of their products over the whole of M, and may leave the products in M.
static double weigh(const Points *points, size_t node, Weighing kind, Matrix m) {
    const size_t n = points->count;
    double *totals = NEW(double, n);
#pragma omp parallel if (deserves_threads(n, n / 2))
    {
        const Matrix buffer = matrix_new(n, PANEL);
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < n; i += PANEL) {
            const Matrix strip = submatrix(buffer, 0, 0, n - i, min_size(PANEL, n - i));
            if (kind == WEIGH_BY_SLOPES)
                leaf_fill(&points->leaves[node], true, i, (Rows){.first = i}, strip);
            else
                node_fill(points, node, i, (Rows){.first = i}, strip);
            for (size_t c = 0; c < strip.columns; c++) {
                double *column = entry(m, i + c, i + c);
                const double *factor = entry(strip, c, c);
                totals[i + c] = 2 * blas_dot(column, factor, n - i - c) - *column * *factor;
                if (kind != ONLY_ADD_UP)
                    multiply_each(column, factor, n - i - c);
            }
        }
        matrix_free(buffer);
    }
    const double total = sum(totals, n);
    free(totals);
    return total;
}

// Σᵢⱼ Gᵢⱼ(zᵢ − zⱼ)², pair by pair.
static double weighted_gaps(Matrix g, const double *z, size_t stride) {
    double total = 0;
    for (size_t j = 0; j < g.columns; j++)
        for (size_t i = j + 1; i < g.rows; i++)
            if (*entry(g, i, j) != 0)
                total += 2 * *entry(g, i, j) * square(z[i * stride] - z[j * stride]);
    return total;
}

// With G = M ∘ slope, column z contributes −γ Σᵢⱼ Gᵢⱼ(zᵢ − zⱼ)² = −2γ Σᵢ zᵢ(zᵢ(G1)ᵢ − (Gz)ᵢ).
// The second form is one matrix product, but cancels badly once z spans very many length scales.
static void add_stationary(const LeafPoints *points, Matrix g, double factor, double *gradient) {
    const size_t n = points->count, p = points->panels.dim;
    const double gamma = points->formula.gamma;
    const Matrix z = matrix_new(n, p + 1), gz = matrix_new(n, p + 1);
    for (size_t i = 0; i < n; i++) {
        for (size_t d = 0; d < p; d++)
            *entry(z, i, d) = points->rows[i * p + d] - points->rows[d];
        *entry(z, i, p) = 1;
    }
    multiply_symmetric(g, z, gz);
    for (size_t d = 0; d < p; d++) {
        const double *column = entry(z, 0, d);
        double gaps = 0;
        if (gamma * dot(column, column, n) > WIDEST_EXPANDED)
            gaps = weighted_gaps(g, points->rows + d, p);
        else
            for (size_t i = 0; i < n; i++)
                gaps += 2 * column[i] * (column[i] * *entry(gz, i, p) - *entry(gz, i, d));
        gradient[points->scale ? d : 0] -= factor * gamma * gaps;
    }
    matrix_free(z);
    matrix_free(gz);
}

// For a leaf that is not stationary, the slope is the derivative itself.
static void add_leaf(const Points *points, size_t node, Matrix m, double factor, double *gradient) {
    const LeafPoints *leaf = &points->leaves[node];
    if (leaf->leaf->parameter_count == 0)
        return;
    const double total = weigh(points, node, WEIGH_BY_SLOPES, m);
    if (leaf->formula.traits.is_stationary)
        add_stationary(leaf, m, factor, gradient + leaf->leaf->first_parameter);
    else
        gradient[leaf->leaf->first_parameter] += factor * total;
}

// Adds `factor` times the contraction of the subtree's derivatives with M.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
static void contract(const Points *points, size_t at, Matrix m, double factor, double *gradient) {
    const Kernel *kernel = points->kernel;
    const Node *node = &kernel->nodes[at];
    if (node->operation == NODE_LEAF) {
        add_leaf(points, at, m, factor, gradient);
        return;
    }
    if (node->operation == NODE_PRODUCT && node_is_constant(&kernel->nodes[node->left])) {
        // The usual case, a variance times a shape, needs no copy of M.
        const size_t k = kernel->nodes[node->left].leaf.first_parameter;
        gradient[k] += factor * kernel->parameters[k] * weigh(points, node->right, ONLY_ADD_UP, m);
        contract(points, node->right, m, factor * kernel->parameters[k], gradient);
        return;
    }
    const Matrix for_left = matrix_new(m.rows, m.columns);
    matrix_copy(m, for_left);
    if (node->operation == NODE_PRODUCT) {
        weigh(points, node->right, WEIGH_BY_VALUES, for_left);
        weigh(points, node->left, WEIGH_BY_VALUES, m);
    }
    contract(points, node->left, for_left, factor, gradient);
    matrix_free(for_left);
    contract(points, node->right, m, factor, gradient);
}

void kernel_gradient(const Points *points, Matrix m, double *gradient) {
    matrix_clear(vector_view(gradient, points->kernel->parameter_count));
    contract(points, kernel_root(points->kernel), m, 1, gradient);
}
