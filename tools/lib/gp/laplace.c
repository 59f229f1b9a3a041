#include "gp/laplace.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"

#include <string.h>

enum { MOST_FACTORINGS = 60, STEPS_PER_FACTOR = 12 };

static const double SETTLED = 1e-6; // a Newton step that moves no f further ends the search

typedef struct {
    size_t n;
    double variance;
    const double *y;
    Matrix k;
    Laplace fit;
    double *a, *f;
    double *step_a, *step_f, *work;
} Mode;

static void times_prior(const Mode *m, const double *v, double *out) {
    multiply_symmetric(m->k, vector_view(v, m->n), vector_view(out, m->n));
    for (size_t i = 0; i < m->n; i++)
        out[i] *= m->variance;
}

// ln p(y | f) − ½aᵀf, at the share t of the step.
static double log_posterior(const Mode *m, double t) {
    double total = 0;
    for (size_t i = 0; i < m->n; i++) {
        const double f = m->f[i] + t * m->step_f[i];
        total -= softplus(-m->y[i] * f) + (m->a[i] + t * m->step_a[i]) * f / 2;
    }
    return total;
}

// Takes as much of step_a as does no harm, and returns how far the whole of it would move f.
static double take_step(const Mode *m) {
    times_prior(m, m->step_a, m->step_f);
    const double before = log_posterior(m, 0), slack = 1e-12 * fabs(before);
    double t = 1, reach = 0;
    while (t > 1e-9 && !(log_posterior(m, t) >= before - slack))
        t /= 2;
    for (size_t i = 0; i < m->n; i++) {
        m->a[i] += t * m->step_a[i];
        m->f[i] += t * m->step_f[i];
        reach = fmax(reach, fabs(m->step_f[i]));
    }
    return reach;
}

// g becomes (I + vWK)⁻¹g = g − SB⁻¹SKg.
static void solve_curvature(const Mode *m, double *g) {
    multiply_symmetric(m->k, vector_view(g, m->n), vector_view(m->work, m->n));
    for (size_t i = 0; i < m->n; i++)
        m->work[i] *= m->fit.root[i];
    cholesky_solve(m->fit.factor, vector_view(m->work, m->n));
    for (size_t i = 0; i < m->n; i++)
        g[i] -= m->fit.root[i] * m->work[i];
}

static double newton_step(const Mode *m) {
    for (size_t i = 0; i < m->n; i++)
        m->step_a[i] = m->y[i] * sigmoid(-m->y[i] * m->f[i]) - m->a[i];
    solve_curvature(m, m->step_a);
    return take_step(m);
}

// `b` may be `k` itself.
static void factor_b(Matrix k, const double *root, Matrix b) {
#pragma omp parallel for schedule(dynamic, 32)
    for (size_t j = 0; j < k.rows; j++) {
        const double *from = entry(k, 0, j);
        double *to = entry(b, 0, j);
        for (size_t i = j; i < k.rows; i++)
            to[i] = root[i] * from[i] * root[j];
        to[j] += 1;
    }
    if (!cholesky(b))
        fail("the kernel matrix is not positive definite; run standardize first");
}

// A factor is reused for several steps, since it costs as much as dozens of them. The search ends
// just after a fresh one, so that it belongs to the mode.
static void find_mode(const Mode *m) {
    for (size_t round = 0; round < MOST_FACTORINGS; round++) {
        for (size_t i = 0; i < m->n; i++)
            m->fit.root[i] = sqrt(m->variance * sigmoid(m->f[i]) * sigmoid(-m->f[i]));
        factor_b(m->k, m->fit.root, m->fit.factor);
        double reach = newton_step(m);
        if (reach < SETTLED)
            return;
        for (size_t step = 1; step < STEPS_PER_FACTOR && reach > SETTLED / 10; step++)
            reach = newton_step(m);
    }
    fail("the Laplace approximation did not converge; run standardize first, or lower --variance");
}

// The derivative by K is v/2 (aaᵀ + uaᵀ + auᵀ) − SB⁻¹S/2, where u carries the shift of the mode.
static void differentiate(const Mode *m, const Kernel *kernel, const Points *points,
                          double *gradient) {
    const size_t n = m->n;
    const Matrix inverse = m->fit.factor;
    const double *root = m->fit.root, *a = m->a;
    cholesky_invert(inverse);
    double *u = m->step_a, trace = 0;
    for (size_t i = 0; i < n; i++) {
        trace += 1 - *entry(inverse, i, i);
        u[i] = (1 - *entry(inverse, i, i)) * (sigmoid(m->f[i]) - 0.5);
    }
    multiply_symmetric(m->k, vector_view(u, n), vector_view(m->work, n));
    for (size_t i = 0; i < n; i++)
        m->work[i] *= root[i];
    multiply_symmetric(inverse, vector_view(m->work, n), vector_view(m->step_f, n));
    for (size_t i = 0; i < n; i++)
        u[i] -= root[i] * m->step_f[i];
    gradient[0] = (dot(a, m->f, n) - trace) / 2 + dot(u, m->f, n);
#pragma omp parallel for schedule(dynamic, 32)
    for (size_t j = 0; j < n; j++) {
        double *column = entry(inverse, 0, j);
        for (size_t i = j; i < n; i++)
            column[i] = (m->variance * ((a[i] + u[i]) * a[j] + a[i] * u[j]) -
                         root[i] * column[i] * root[j]) /
                        2;
    }
    kernel_gradient(kernel, points, inverse, gradient + 1);
}

Laplace laplace_fit(const Kernel *kernel, double variance, const Points *points, const double *y,
                    double *a, double *gradient) {
    const size_t n = points->count;
    Mode m = {.n = n,
              .variance = variance,
              .y = y,
              .k = matrix_new(n, n),
              .fit = {matrix_new(n, n), NEW(double, n), 0},
              .a = a,
              .f = NEW(double, n),
              .step_a = COPY(double, a, n),
              .step_f = NEW(double, n),
              .work = NEW(double, n)};
    kernel_gram(kernel, points, m.k);
    memset(a, 0, n * sizeof *a);
    take_step(&m);
    find_mode(&m);
    m.fit.log_likelihood = log_posterior(&m, 0) - cholesky_log_determinant(m.fit.factor) / 2;
    if (gradient)
        differentiate(&m, kernel, points, gradient);
    free(m.k.at);
    free(m.f);
    free(m.step_a);
    free(m.step_f);
    free(m.work);
    return m.fit;
}

void laplace_free(Laplace *laplace) {
    free(laplace->factor.at);
    free(laplace->root);
}

Matrix laplace_factor(const Kernel *kernel, const Points *points, const double *root) {
    const Matrix b = matrix_new(points->count, points->count);
    kernel_gram(kernel, points, b);
    factor_b(b, root, b);
    return b;
}

// The chance that a normal variable exceeds a logistic one. The trapezoid rule runs over the
// narrower of the two, where the integrand is smooth and the error falls exponentially.
double expected_sigmoid(double mean, double sd) {
    const bool is_narrow = sd <= 1.5;
    const int steps = is_narrow ? 18 : 40;
    double total = 0, mass = 0;
    for (int i = -steps; i <= steps; i++) {
        const double t = i * (is_narrow ? 0.4 : 0.7);
        const double density = is_narrow ? exp(-t * t / 2) : sigmoid(t) * sigmoid(-t);
        total +=
            density * (is_narrow ? sigmoid(mean + sd * t) : erfc((t - mean) / (sd * M_SQRT2)) / 2);
        mass += density;
    }
    return total / mass;
}
