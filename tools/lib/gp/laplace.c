// With v the prior's variance, the pseudo-data have the weights vW against the set's own K. So
// A = K + (vW)⁻¹, and the mode is f = Kα.
#include "gp/laplace.h"

#include "numeric/array.h"

#include <string.h>

enum { MOST_ROUNDS = 60, STEPS_A_FACTOR = 12 };

// Newton's method has converged when a step moves no f further than the first. For a Vecchia
// posterior, the step's root mean square in the pseudo-data's own sds must be under the second.
static const double EXACT_TOLERANCE = 1e-6, VECCHIA_TOLERANCE = 1e-3;
static const double LONGEST_VECCHIA_STEP = 2, LEAST_VECCHIA_WEIGHT = 1e-9;

static double latent_at(const Observations *o, size_t i, double f) {
    return o->center + (o->offset ? o->offset[i] : 0) + f;
}

static Derivatives derivatives_at(const Observations *o, size_t i, double f) {
    return o->likelihood->derivatives(o->y[i], latent_at(o, i, f), o->dispersion);
}

// A model file holds the root of each weight, so a weight is rounded to what that gives back.
static void set_pseudo_data(const Observations *o, const double *f, double least_weight,
                            const TrainingSet *train) {
    for (size_t i = 0; i < train->n; i++) {
        const Derivatives d = derivatives_at(o, i, f[i]);
        train->weight[i] = square(sqrt(fmax(o->variance * d.curvature, least_weight)));
        train->y[i] = f[i] + o->variance * d.gradient / train->weight[i];
    }
}

static Status no_convergence(void) {
    return failure(STANDARDIZE_OR_LOWER_VARIANCE, "the Laplace approximation did not converge");
}

// Newton's method for an exact posterior.
typedef struct {
    const Observations *o;
    const TrainingSet *train;
    Matrix k, factor; // K includes the groups' effects
    double *alpha, *f;
    double *step_alpha, *step_f, *work;
} Newton;

static void multiply_vector(Matrix symmetric, const double *v, double *out) {
    multiply_symmetric(symmetric, vector_view(v, symmetric.rows), vector_view(out, symmetric.rows));
}

// ln p(y | f) − αᵀf/2v, at the share t of the step.
static double log_posterior(const Newton *m, double t) {
    double total = 0;
    for (size_t i = 0; i < m->train->n; i++) {
        const double f = m->f[i] + t * m->step_f[i], alpha = m->alpha[i] + t * m->step_alpha[i];
        total += derivatives_at(m->o, i, f).log_density - alpha / m->o->variance * f / 2;
    }
    return total;
}

// Takes as much of the step in α as does no harm, and returns how far all of it would move f.
static double line_search(const Newton *m) {
    multiply_vector(m->k, m->step_alpha, m->step_f);
    const double before = log_posterior(m, 0), slack = 1e-12 * fabs(before);
    double t = 1, longest = 0;
    while (t > 1e-9 && !(log_posterior(m, t) >= before - slack))
        t /= 2;
    for (size_t i = 0; i < m->train->n; i++) {
        m->alpha[i] += t * m->step_alpha[i];
        m->f[i] += t * m->step_f[i];
        longest = fmax(longest, fabs(m->step_f[i]));
    }
    return longest;
}

// With g = v · gradient − α, the step is (I + vWK)⁻¹g = g − A⁻¹Kg.
static double newton_step(const Newton *m) {
    const size_t n = m->train->n;
    for (size_t i = 0; i < n; i++)
        m->step_alpha[i] = m->o->variance * derivatives_at(m->o, i, m->f[i]).gradient - m->alpha[i];
    multiply_vector(m->k, m->step_alpha, m->work);
    cholesky_solve(m->factor, vector_view(m->work, n));
    add_multiple(m->step_alpha, -1, m->work, n);
    return line_search(m);
}

// A factor is reused for several steps, since it costs as much as dozens of them. The search ends
// just after a fresh one, so that the factor belongs to the mode.
static Status find_exact_mode(const Newton *m) {
    const size_t n = m->train->n;
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        set_pseudo_data(m->o, m->f, LEAST_WEIGHT, m->train);
#pragma omp parallel for schedule(dynamic, 32)
        for (size_t j = 0; j < n; j++) {
            memcpy(entry(m->factor, j, j), entry(m->k, j, j), (n - j) * sizeof(double));
            *entry(m->factor, j, j) += 1 / m->train->weight[j];
        }
        if (!isfinite(sum(m->train->y, n)) || !cholesky(m->factor))
            return failure(STANDARDIZE_FIRST, "the kernel matrix is not positive definite");
        double moved = newton_step(m);
        if (moved < EXACT_TOLERANCE)
            return SUCCESS;
        for (size_t step = 1; step < STEPS_A_FACTOR && moved > EXACT_TOLERANCE / 10; step++)
            moved = newton_step(m);
    }
    return no_convergence();
}

// The derivative by K is (ααᵀ + uαᵀ + αuᵀ − A⁻¹)/2, where u carries the shift of the mode. Returns
// that by the dispersion, which changes the densities and W, and also shifts the mode.
static double differentiate(const Newton *m) {
    const Observations *o = m->o;
    const size_t n = m->train->n;
    const Matrix inverse = m->factor;
    cholesky_invert(inverse);
    double *u = m->step_alpha, *leverage = m->step_f, *shift = NEW(double, n), by_dispersion = 0;
    for (size_t i = 0; i < n; i++) {
        leverage[i] = 1 - *entry(inverse, i, i) / m->train->weight[i];
        u[i] = -leverage[i] * derivatives_at(o, i, m->f[i]).skew / 2;
    }
    multiply_vector(m->k, u, shift);
    multiply_vector(inverse, shift, m->work);
    add_multiple(u, -1, m->work, n);
    multiply_vector(m->k, u, shift);
    for (size_t i = 0; o->dispersion > 0 && i < n; i++) {
        const Derivatives by =
            o->likelihood->by_dispersion(o->y[i], latent_at(o, i, m->f[i]), o->dispersion);
        by_dispersion += by.log_density - leverage[i] * by.curvature / 2 + shift[i] * by.gradient;
    }
#pragma omp parallel for schedule(dynamic, 32)
    for (size_t j = 0; j < n; j++) {
        double *column = entry(inverse, 0, j);
        for (size_t i = j; i < n; i++)
            column[i] = (u[i] * m->alpha[j] + m->alpha[i] * u[j] - column[i]) / 2;
    }
    FREE(shift);
    return by_dispersion;
}

Status laplace_solve(const Observations *observations, const TrainingSet *train, const Exact *exact,
                     bool wants_gradient, LaplaceEvidence *evidence) {
    const size_t n = train->n;
    TrainingSet noiseless = *train;
    noiseless.noise = 0;
    target_covariance(&noiseless, exact->factor);
    const Newton m = {.o = observations,
                      .train = train,
                      .k = matrix_copy_lower(exact->factor),
                      .factor = exact->factor,
                      .alpha = exact->alpha,
                      .f = NEW(double, n),
                      .step_alpha = COPY(double, exact->alpha, n),
                      .step_f = NEW(double, n),
                      .work = NEW(double, n)};
    memset(m.alpha, 0, n * sizeof *m.alpha);
    line_search(&m);
    const Status status = find_exact_mode(&m);
    if (status.failed) {
        memset(m.alpha, 0, n * sizeof *m.alpha);
    } else {
        evidence->log_likelihood = log_posterior(&m, 0); // less ln|I + vWK|/2
        for (size_t i = 0; i < n; i++)
            evidence->log_likelihood -= log(*entry(m.factor, i, i) * sqrt(train->weight[i]));
        if (wants_gradient)
            evidence->by_dispersion = differentiate(&m);
    }
    matrix_free(m.k);
    FREE(m.f);
    FREE(m.step_alpha);
    FREE(m.step_f);
    FREE(m.work);
    return status;
}

// Adds each group's most likely effect to the function at the train rows.
static void add_group_effects(const TrainingSet *train, double *f) {
    const size_t groups = count_codes(train->group, train->n);
    double *total = NEW(double, groups), *precision = filled(groups, 1 / train->group_variance);
    for (size_t i = 0; i < train->n; i++) {
        total[train->group[i]] += train->weight[i] * (train->y[i] - f[i]);
        precision[train->group[i]] += train->weight[i];
    }
    for (size_t i = 0; i < train->n; i++)
        f[i] += total[train->group[i]] / precision[train->group[i]];
    FREE(total);
    FREE(precision);
}

// Moves f towards `next`, and returns the size of the whole step. There is no log posterior to
// search along, so a step towards a greater curvature, which overshoots, is cut short instead.
static double damped_step(const Observations *o, const TrainingSet *train, const double *next,
                          double *f) {
    double squares = 0;
    for (size_t i = 0; i < train->n; i++) {
        const double move = next[i] - f[i], longest = LONGEST_VECCHIA_STEP + fabs(f[i]) / 2;
        const double before = train->weight[i] / o->variance;
        const double after = derivatives_at(o, i, next[i]).curvature;
        squares += fmax(before, fmin(after, 1)) * square(move);
        f[i] += after > before ? fmin(fmax(move, -longest), longest) : move;
    }
    return sqrt(squares / (double)train->n);
}

// Each Newton step is a regression on the pseudo-data.
static Status find_vecchia_mode(const Observations *o, const TrainingSet *train, Vecchia *vecchia) {
    const Stretch whole = progress_stretch();
    double *f = NEW(double, train->n), change = INFINITY;
    for (size_t step = 0; step < MOST_ROUNDS && change > VECCHIA_TOLERANCE; step++) {
        progress_narrow(whole, 1 - pow(0.7, (double)step), 1 - pow(0.7, (double)step + 1));
        set_pseudo_data(o, f, LEAST_VECCHIA_WEIGHT, train);
        vecchia_fit(vecchia);
        double *next = vecchia_fitted_means(vecchia);
        if (train->group_variance > 0)
            add_group_effects(train, next);
        change = damped_step(o, train, next, f);
        FREE(next);
    }
    FREE(f);
    return change <= VECCHIA_TOLERANCE ? SUCCESS : no_convergence();
}

Status laplace_fit(const Observations *observations, Posterior *posterior,
                   LaplaceEvidence *evidence) {
    TrainingSet *train = &posterior->train;
    train->noise = 1;
    *evidence = (LaplaceEvidence){.log_likelihood = NAN};
    if (is_vecchia(posterior)) {
        posterior->vecchia = vecchia_new(train, posterior->metric, posterior->sizes);
        return find_vecchia_mode(observations, train, posterior->vecchia);
    }
    posterior->exact = exact_new(train->n, 1);
    return laplace_solve(observations, train, &posterior->exact, false, evidence);
}
