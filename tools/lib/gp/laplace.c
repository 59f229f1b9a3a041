#include "gp/laplace.h"

#include "base/memory.h"
#include "gp/posterior.h"
#include "numeric/array.h"

#include <string.h>

enum { MOST_FACTORINGS = 60, STEPS_PER_FACTOR = 12 };

static const double SETTLED = 1e-6; // a Newton step that moves no f further ends the search

typedef struct {
    size_t n;
    double variance;
    Responses responses;
    Matrix k;
    Laplace fit;
    double *f;
    double *step_a, *step_f, *work;
} Mode;

static double latent_at(const Responses *responses, size_t i, double f) {
    return responses->center + (responses->offset ? responses->offset[i] : 0) + f;
}

Response response_at(const Responses *responses, size_t i, double f) {
    return responses->respond(responses->y[i], latent_at(responses, i, f), responses->dispersion);
}

static void times_prior(const Mode *m, const double *v, double *out) {
    multiply_symmetric(m->k, vector_view(v, m->n), vector_view(out, m->n));
    scale_by(out, m->variance, m->n);
}

// The work becomes SKg.
static void set_work(const Mode *m, const double *g) {
    multiply_symmetric(m->k, vector_view(g, m->n), vector_view(m->work, m->n));
    multiply_each(m->work, m->fit.root, m->n);
}

// ln p(y | f) − ½aᵀf, at the share t of the step.
static double log_posterior(const Mode *m, double t) {
    double total = 0;
    for (size_t i = 0; i < m->n; i++) {
        const double f = m->f[i] + t * m->step_f[i];
        total +=
            response_at(&m->responses, i, f).log_density - (m->fit.a[i] + t * m->step_a[i]) * f / 2;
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
        m->fit.a[i] += t * m->step_a[i];
        m->f[i] += t * m->step_f[i];
        reach = fmax(reach, fabs(m->step_f[i]));
    }
    return reach;
}

// g becomes (I + vWK)⁻¹g = g − SB⁻¹SKg.
static void solve_curvature(const Mode *m, double *g) {
    set_work(m, g);
    cholesky_solve(m->fit.factor, vector_view(m->work, m->n));
    for (size_t i = 0; i < m->n; i++)
        g[i] -= m->fit.root[i] * m->work[i];
}

static double newton_step(const Mode *m) {
    for (size_t i = 0; i < m->n; i++)
        m->step_a[i] = response_at(&m->responses, i, m->f[i]).slope - m->fit.a[i];
    solve_curvature(m, m->step_a);
    return take_step(m);
}

// A factor is reused for several steps, since it costs as much as dozens of them. The search ends
// just after a fresh one, so that it belongs to the mode.
static Status find_mode(const Mode *m) {
    for (size_t round = 0; round < MOST_FACTORINGS; round++) {
        for (size_t i = 0; i < m->n; i++)
            m->fit.root[i] = sqrt(m->variance * response_at(&m->responses, i, m->f[i]).curvature);
        if (!factor_scaled(m->k, m->fit.root, 1, m->fit.factor))
            return failure(STANDARDIZE_FIRST, "the kernel matrix is not positive definite");
        double reach = newton_step(m);
        if (reach < SETTLED)
            return SUCCESS;
        for (size_t step = 1; step < STEPS_PER_FACTOR && reach > SETTLED / 10; step++)
            reach = newton_step(m);
    }
    return failure(STANDARDIZE_OR_LOWER_VARIANCE, "the Laplace approximation did not converge");
}

// The dispersion changes the densities and W at the mode, and also shifts the mode.
static double differentiate_by_dispersion(const Mode *m, Matrix inverse, const double *u) {
    const Responses *r = &m->responses;
    double total = 0;
    times_prior(m, u, m->work);
    for (size_t i = 0; i < m->n; i++) {
        const Response by =
            r->respond_to_dispersion(r->y[i], latent_at(r, i, m->f[i]), r->dispersion);
        total +=
            by.log_density - (1 - *entry(inverse, i, i)) * by.curvature / 2 + m->work[i] * by.slope;
    }
    return total;
}

// The derivative by K is v/2 (aaᵀ + uaᵀ + auᵀ) − SB⁻¹S/2, where u carries the shift of the mode.
// Returns that by the dispersion.
static double differentiate(const Mode *m) {
    const size_t n = m->n;
    const Matrix inverse = m->fit.factor;
    const double *root = m->fit.root, *a = m->fit.a;
    cholesky_invert(inverse);
    double *u = m->step_a;
    for (size_t i = 0; i < n; i++)
        u[i] = (1 - *entry(inverse, i, i)) * -response_at(&m->responses, i, m->f[i]).skew / 2;
    set_work(m, u);
    multiply_symmetric(inverse, vector_view(m->work, n), vector_view(m->step_f, n));
    for (size_t i = 0; i < n; i++)
        u[i] -= root[i] * m->step_f[i];
    const double by_dispersion =
        m->responses.dispersion > 0 ? differentiate_by_dispersion(m, inverse, u) : 0;
#pragma omp parallel for schedule(dynamic, 32)
    for (size_t j = 0; j < n; j++) {
        double *column = entry(inverse, 0, j);
        for (size_t i = j; i < n; i++)
            column[i] =
                (m->variance * (u[i] * a[j] + a[i] * u[j]) - root[i] * column[i] * root[j]) / 2;
    }
    return by_dispersion;
}

Status laplace_fit(double variance, Responses responses, bool wants_slope, Laplace *fit) {
    const size_t n = fit->factor.rows;
    const Mode m = {.n = n,
                    .variance = variance,
                    .responses = responses,
                    .k = matrix_copy_lower(fit->factor),
                    .fit = *fit,
                    .f = NEW(double, n),
                    .step_a = COPY(double, fit->a, n),
                    .step_f = NEW(double, n),
                    .work = NEW(double, n)};
    memset(fit->a, 0, n * sizeof *fit->a);
    take_step(&m);
    const Status status = find_mode(&m);
    if (status.failed) {
        memset(fit->a, 0, n * sizeof *fit->a);
    } else {
        fit->log_likelihood = log_posterior(&m, 0) - cholesky_log_determinant(fit->factor) / 2;
        if (wants_slope)
            fit->by_dispersion = differentiate(&m);
    }
    matrix_free(m.k);
    FREE(m.f);
    FREE(m.step_a);
    FREE(m.step_f);
    FREE(m.work);
    return status;
}
