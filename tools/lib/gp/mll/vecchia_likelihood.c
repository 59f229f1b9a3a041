// With C the covariance of a row and its neighbours N, let b = (−C(N, N)⁻¹C(N, row), 1) and
// a = (C(N, N)⁻¹y(N), 0). The row's error is e = bᵀy, with the variance d = bᵀCb, and
//
//     ∂d = bᵀ ∂C b,   ∂e = −aᵀ ∂C b.
#include "gp/mll/vecchia_likelihood.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "gp/conditioning_set.h"
#include "kernel/nearest.h"
#include "numeric/array.h"

// Each job sums this many densities on its own, so that threads do not change the rounding.
enum { DENSITIES_A_JOB = 64 };

// The first rows of the order lie far apart, and alone tell of the long range. So all are kept.
static size_t *places_to_use(size_t n, size_t count, Random *random) {
    const size_t early = count / 8;
    size_t *places = first_numbers(count), *later = random_subset(random, n - early, count - early);
    for (size_t k = early; k < count; k++)
        places[k] = early + later[k - early];
    FREE(later);
    return places;
}

typedef struct {
    Conditionals conditionals;
    size_t *order, *places;
    double *x; // in that order
    Nearest *index;
} Shuffled;

static void find_conditioning_set(void *context, size_t k) {
    const Shuffled *s = context;
    const Conditionals *c = &s->conditionals;
    size_t *own = c->rows + k * (c->neighbors + 1);
    *own = s->places[k];
    c->sizes[k] =
        nearest_find(s->index, s->x + *own * c->data->p, *own, SIZE_MAX, c->neighbors, own + 1);
    for (size_t j = 0; j <= c->sizes[k]; j++)
        own[j] = s->order[own[j]];
}

Conditionals conditionals_new(const Data *data, const double *metric, size_t neighbors, size_t most,
                              Random *random) {
    const size_t count = min_size(most, data->n);
    Shuffled s = {.conditionals = {.data = data,
                                   .count = count,
                                   .neighbors = neighbors,
                                   .rows = NEW(size_t, count * (neighbors + 1)),
                                   .sizes = NEW(size_t, count)},
                  .order = random_permutation(random, data->n)};
    s.places = places_to_use(data->n, count, random);
    s.x = gather(data->x, data->p, s.order, data->n);
    s.index = nearest_new(s.x, data->n, data->p, metric, 0, NULL);
    parallel_for(find_conditioning_set, &s, count, true);
    nearest_free(s.index);
    FREE(s.x);
    FREE(s.places);
    FREE(s.order);
    return s.conditionals;
}

void conditionals_free(Conditionals *conditionals) {
    FREE(conditionals->rows);
    FREE(conditionals->sizes);
}

enum { QUADRATIC, REST, BY_GROUP_VARIANCE, BY_KERNEL }; // the rows of `totals`

typedef struct {
    const Conditionals *conditionals;
    const TrainingSet *train;
    double scale;
    bool wants_gradient;
    Matrix totals; // a column for each job
} Evaluation;

// Overwrites C with the derivative by it of −ln(d)/2 − e²/(2σ²d). The weights w become b.
static void differentiate(Matrix c, double *w, double *a, double e, double d, double scale) {
    const size_t m = c.rows - 1;
    const double by_error = e / (2 * scale * d), by_variance = (e * by_error - 0.5) / d;
    double *b = w;
    scale_by(b, -1, m);
    b[m] = 1;
    a[m] = 0;
    for (size_t j = 0; j <= m; j++) {
        const double with_b = by_variance * b[j] + by_error * a[j], with_a = by_error * b[j];
        double *column = entry(c, 0, j);
#pragma omp simd
        for (size_t i = j; i <= m; i++)
            column[i] = with_b * b[i] + with_a * a[i];
    }
}

static void sum_densities(void *context, size_t job) {
    const Evaluation *at = context;
    const Conditionals *c = at->conditionals;
    const TrainingSet *train = at->train;
    const size_t first = job * DENSITIES_A_JOB, parameters = train->kernel.parameter_count;
    ConditioningSet set = conditioning_set_new(train, c->neighbors);
    CovarianceGradient gradient = {.by_kernel = NEW(double, parameters)};
    double *a = NEW(double, c->neighbors + 1), *totals = entry(at->totals, 0, job);
    for (size_t k = first; k < min_size(first + DENSITIES_A_JOB, c->count); k++) {
        const size_t *own = c->rows + k * (c->neighbors + 1), m = set.count = c->sizes[k];
        for (size_t j = 0; j < m; j++)
            a[j] = train->y[set.rows[j] = own[j + 1]];
        const Matrix covariance = conditioning_covariance(&set, train->x + *own * train->p, *own);
        const double d = conditioning_solve(&set, a);
        double e = train->y[*own];
        for (size_t j = 0; j < m; j++)
            e -= set.w[j] * train->y[set.rows[j]];
        totals[QUADRATIC] += e * e / d;
        totals[REST] -= log(d) / 2;
        if (at->wants_gradient && d > 0) {
            differentiate(covariance, set.w, a, e, d, at->scale);
            covariance_gradient(&set.local, &set.points, covariance, &gradient);
            totals[BY_GROUP_VARIANCE] += gradient.by_group_variance;
            add_multiple(totals + BY_KERNEL, 1, gradient.by_kernel, parameters);
        }
    }
    FREE(a);
    FREE(gradient.by_kernel);
    conditioning_set_free(&set);
}

Terms vecchia_likelihood(const Conditionals *conditionals, const TrainingSet *train, double scale,
                         double *gradient) {
    const size_t parameters = train->kernel.parameter_count;
    const size_t jobs = (conditionals->count + DENSITIES_A_JOB - 1) / DENSITIES_A_JOB;
    Evaluation at = {.conditionals = conditionals,
                     .train = train,
                     .scale = scale,
                     .wants_gradient = gradient != NULL,
                     .totals = matrix_new(BY_KERNEL + parameters, jobs)};
    parallel_for(sum_densities, &at, jobs, true);
    double *total = at.totals.at;
    for (size_t job = 1; job < jobs; job++)
        add_multiple(total, 1, entry(at.totals, 0, job), at.totals.rows);
    for (size_t k = 0; gradient && k < parameters; k++)
        gradient[k] = total[BY_KERNEL + k];
    const Terms terms = {.quadratic = total[QUADRATIC],
                         .rest = total[REST],
                         .by_group_variance = total[BY_GROUP_VARIANCE]};
    matrix_free(at.totals);
    return terms;
}
