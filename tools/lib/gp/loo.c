// With A the inverse of the noisy kernel matrix and α = Ay, row i's residual is rᵢ = αᵢ/Aᵢᵢ. As
// dA = −A dK A, a loss with ∂L/∂r = g has
//
//     ∂L/∂K = A diag(e) A − (Asαᵀ + αsᵀA)/2,   sᵢ = gᵢ/Aᵢᵢ,   eᵢ = sᵢ·rᵢ.
#include "gp/loo.h"

#include "base/memory.h"
#include "kernel/gradient.h"
#include "numeric/array.h"

typedef struct {
    const Observed *block;
    Matrix a;
    Matrix alpha, r, g; // a column for each row
} System;

static bool solve(System *s, const Points *points) {
    const Observed *block = s->block;
    kernel_gram(points, s->a);
    for (size_t i = 0; i < block->n; i++)
        *entry(s->a, i, i) += block->noise / block->weight[i];
    if (!cholesky(s->a))
        return false;
    cholesky_invert(s->a);
    mirror_lower(s->a);
    multiply(1, matrix_view(block->y, block->outputs, block->n), s->a, 0, s->alpha);
    for (size_t i = 0; i < block->n; i++)
        add_multiple(entry(s->r, 0, i), 1 / *entry(s->a, i, i), entry(s->alpha, 0, i),
                     block->outputs);
    return true;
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

static double class_loss(const System *s, const size_t *labels, const Link *link, double *by_link) {
    const Observed *block = s->block;
    const double mass = sum(block->weight, block->n);
    double *mean = NEW(double, block->outputs), loss = 0;
    for (size_t i = 0; i < block->n; i++) {
        for (size_t c = 0; c < block->outputs; c++)
            mean[c] = block->y[i * block->outputs + c] - *entry(s->r, c, i);
        loss +=
            link_loss(link, mean, labels[i], block->weight[i] / mass, entry(s->g, 0, i), by_link);
    }
    scale_by(s->g.at, -1, block->n * block->outputs);
    free(mean);
    return loss;
}

// M = A diag(e) A, whatever e's signs.
static void fill_sandwich(Matrix a, double *e, Matrix m) {
    scale_by(e, -1, a.rows);
    add_weighted_gram(a, e, m);
    for (size_t j = 0; j < m.columns; j++)
        scale_by(entry(m, j, j), -1, m.rows - j);
    scale_by(e, -1, a.rows);
    add_weighted_gram(a, e, m);
}

static void fill_slope(const System *s, Matrix m) {
    const size_t n = s->block->n, outputs = s->block->outputs;
    const Matrix scaled = matrix_new(outputs, n), spread = matrix_new(outputs, n);
    double *e = NEW(double, n);
    for (size_t i = 0; i < n; i++) {
        add_multiple(entry(scaled, 0, i), 1 / *entry(s->a, i, i), entry(s->g, 0, i), outputs);
        e[i] = dot(entry(scaled, 0, i), entry(s->r, 0, i), outputs);
    }
    fill_sandwich(s->a, e, m);
    multiply(1, scaled, s->a, 0, spread);
    multiply(-0.5, transpose(spread), s->alpha, 1, m);
    multiply(-0.5, transpose(s->alpha), spread, 1, m);
    matrix_free(scaled);
    matrix_free(spread);
    free(e);
}

double loo_loss(const Observed *block, const size_t *labels, const Link *link,
                LooGradient *gradient) {
    const size_t n = block->n, outputs = block->outputs;
    System s = {block, matrix_new(n, n), matrix_new(outputs, n), matrix_new(outputs, n),
                .g = matrix_new(outputs, n)};
    Points points = points_new(block->kernel, block->x, n, block->p);
    double loss = NAN;
    if (solve(&s, &points)) {
        const Matrix m = matrix_new(n, n);
        loss = link->classes ? class_loss(&s, labels, link, gradient->by_link) : value_loss(&s);
        fill_slope(&s, m);
        gradient->by_noise = 0;
        for (size_t i = 0; i < n; i++)
            gradient->by_noise += *entry(m, i, i) * block->noise / block->weight[i];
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
