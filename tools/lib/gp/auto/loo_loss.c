// With A the inverse of the noisy kernel matrix and α = Ay, row i's residual is rᵢ = αᵢ/Aᵢᵢ. As
// dA = −A dK A, a loss with ∂L/∂r = g has
//
//     ∂L/∂K = A diag(e) A − (Asαᵀ + αsᵀA)/2,   sᵢ = gᵢ/Aᵢᵢ,   eᵢ = sᵢ·rᵢ.
//
// Where a whole cluster G is left out, r(G) = A(G, G)⁻¹α(G) and s(G) = A(G, G)⁻¹g(G), and diag(e)
// becomes a block s(G)r(G)ᵀ for each cluster, made symmetric.
#include "gp/auto/loo_loss.h"

#include "base/memory.h"
#include "kernel/gradient.h"
#include "numeric/array.h"

typedef struct {
    const Observed *block;
    const size_t *cluster;
    Matrix a;
    Matrix alpha, r, g; // a column for each row
} System;

static size_t cluster_end(const System *s, size_t first) {
    size_t end = first + 1;
    while (s->cluster && end < s->block->n && s->cluster[end] == s->cluster[first])
        end++;
    return end;
}

// Adds A(G, G)⁻¹v(G) to the zeroed `out`, for every cluster. Both have a column for each row.
static bool divide_by_blocks(const System *s, Matrix v, Matrix out) {
    bool is_regular = true;
    for (size_t i = 0, end = 0; i < s->block->n && is_regular; i = end) {
        end = cluster_end(s, i);
        const size_t size = end - i;
        if (size == 1) {
            add_multiple(entry(out, 0, i), 1 / *entry(s->a, i, i), entry(v, 0, i), v.rows);
            continue;
        }
        const Matrix inverse = matrix_copy_lower(submatrix(s->a, i, i, size, size));
        is_regular = cholesky(inverse);
        if (is_regular) {
            cholesky_invert(inverse);
            mirror_lower(inverse);
            multiply(1, submatrix(v, 0, i, v.rows, size), inverse, 0,
                     submatrix(out, 0, i, v.rows, size));
        }
        matrix_free(inverse);
    }
    return is_regular;
}

static bool solve(System *s, const Points *points) {
    const Observed *block = s->block;
    kernel_gram(points, s->a);
    for (size_t i = 0; i < block->n; i++)
        *entry(s->a, i, i) += block->noise / block->weight[i];
    group_effects_add(block->effects, s->a);
    if (!cholesky(s->a))
        return false;
    cholesky_invert(s->a);
    mirror_lower(s->a);
    multiply(1, matrix_view(block->y, block->outputs, block->n), s->a, 0, s->alpha);
    return divide_by_blocks(s, s->alpha, s->r);
}

// The logarithm of the residuals' q-norm. With q below 2, a few wild rows do not steer the search.
static double value_loss(const System *s) {
    const Observed *block = s->block;
    const double q = 1.6, floor = 1e-12;
    double total = 0;
    for (size_t i = 0; i < block->n; i++) {
        const double size = square(s->r.at[i]) + floor, term = block->weight[i] * pow(size, q / 2);
        total += term;
        s->g.at[i] = term * s->r.at[i] / size;
    }
    scale_by(s->g.at, 1 / total, block->n);
    return log(total / sum(block->weight, block->n)) / q;
}

static double class_loss(const System *s, const double *shares, const Link *link, double *by_link) {
    const Observed *block = s->block;
    const double mass = sum(block->weight, block->n);
    double *mean = NEW(double, block->outputs), loss = 0;
    for (size_t i = 0; i < block->n; i++) {
        for (size_t c = 0; c < block->outputs; c++)
            mean[c] = block->y[i * block->outputs + c] - *entry(s->r, c, i);
        loss += link_loss(link, mean, shares + i * link->classes, block->weight[i] / mass,
                          entry(s->g, 0, i), by_link);
    }
    scale_by(s->g.at, -1, block->n * block->outputs);
    FREE(mean);
    return loss;
}

// M = A diag(e) A, whatever e's signs.
static void sandwich_rows(const System *s, Matrix scaled, Matrix m) {
    const size_t n = s->block->n;
    double *e = NEW(double, n);
    for (size_t i = 0; i < n; i++)
        e[i] = -dot(entry(scaled, 0, i), entry(s->r, 0, i), scaled.rows);
    add_weighted_gram(s->a, e, m);
    for (size_t j = 0; j < n; j++)
        scale_by(entry(m, j, j), -1, n - j);
    scale_by(e, -1, n);
    add_weighted_gram(s->a, e, m);
    FREE(e);
}

// M = AEA, for the blocks of E.
static void sandwich_clusters(const System *s, Matrix scaled, Matrix m) {
    const size_t n = s->block->n, outputs = scaled.rows;
    const Matrix ae = matrix_new(n, n);
    for (size_t i = 0, end = 0; i < n; i = end) {
        end = cluster_end(s, i);
        const size_t size = end - i;
        const Matrix e = matrix_new(size, size), own = submatrix(scaled, 0, i, outputs, size),
                     r = submatrix(s->r, 0, i, outputs, size);
        multiply(0.5, transpose(own), r, 0, e);
        multiply(0.5, transpose(r), own, 1, e);
        multiply(1, submatrix(s->a, 0, i, n, size), e, 0, submatrix(ae, 0, i, n, size));
        matrix_free(e);
    }
    multiply(1, ae, s->a, 0, m);
    matrix_free(ae);
}

static void fill_slope(const System *s, Matrix m) {
    const size_t n = s->block->n, outputs = s->block->outputs;
    const Matrix scaled = matrix_new(outputs, n), spread = matrix_new(outputs, n);
    divide_by_blocks(s, s->g, scaled);
    (s->cluster ? sandwich_clusters : sandwich_rows)(s, scaled, m);
    multiply(1, scaled, s->a, 0, spread);
    multiply(-0.5, transpose(spread), s->alpha, 1, m);
    multiply(-0.5, transpose(s->alpha), spread, 1, m);
    matrix_free(scaled);
    matrix_free(spread);
}

double loo_loss(const Observed *block, const size_t *cluster, const double *shares,
                const Link *link, LooGradient *gradient) {
    const size_t n = block->n, outputs = block->outputs;
    System s = {block,
                cluster,
                matrix_new(n, n),
                matrix_new(outputs, n),
                matrix_new(outputs, n),
                .g = matrix_new(outputs, n)};
    Points points = points_new(block->kernel, block->x, n, block->p);
    double loss = NAN;
    if (solve(&s, &points)) {
        const Matrix m = matrix_new(n, n);
        loss = link->classes ? class_loss(&s, shares, link, gradient->by_link) : value_loss(&s);
        fill_slope(&s, m);
        gradient->by_noise = 0;
        for (size_t i = 0; i < n; i++)
            gradient->by_noise += *entry(m, i, i) * block->noise / block->weight[i];
        gradient->by_group_variance = group_effects_gradient(block->effects, m);
        kernel_gradient(&points, m, gradient->by_kernel, gradient->by_rows);
        matrix_free(m);
    }
    points_free(&points);
    matrix_free(s.a);
    matrix_free(s.alpha);
    matrix_free(s.r);
    matrix_free(s.g);
    return loss;
}
