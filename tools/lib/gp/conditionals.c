// With C the covariance of a row and its neighbours N, let b = (−C(N, N)⁻¹C(N, row), 1) and
// a = (C(N, N)⁻¹y(N), 0). The row's error is e = bᵀy, with the variance d = bᵀCb, and
//
//     ∂d = bᵀ ∂C b,   ∂e = −aᵀ ∂C b.
#include "gp/conditionals.h"

#include "base/memory.h"
#include "gp/conditioning_set.h"
#include "gp/group_effects.h"
#include "kernel/gradient.h"
#include "kernel/nearest.h"
#include "numeric/array.h"

enum { RUN = 64 }; // densities that are summed together, so that threads do not change the rounding

// The first rows of the order lie far apart, and alone tell of the long range. So all are kept.
static size_t *places_to_use(size_t n, size_t count, Random *random) {
    const size_t early = count / 8;
    size_t *places = first_numbers(count), *later = random_subset(random, n - early, count - early);
    for (size_t k = early; k < count; k++)
        places[k] = early + later[k - early];
    FREE(later);
    return places;
}

Conditionals conditionals_new(const Data *data, const double *metric, size_t neighbors, size_t most,
                              Random *random) {
    const size_t n = data->n, p = data->p, count = min_size(most, n), width = neighbors + 1;
    const Conditionals c = {data, count, neighbors, NEW(size_t, count * width), NEW(size_t, count)};
    size_t *order = random_permutation(random, n), *places = places_to_use(n, count, random);
    double *x = gather(data->x, p, order, n);
    Nearest *index = nearest_new(x, n, p, metric);
#pragma omp parallel for schedule(dynamic, RUN)
    for (size_t k = 0; k < count; k++) {
        size_t *own = c.rows + k * width;
        own[0] = places[k];
        c.sizes[k] =
            nearest_find(index, x + places[k] * p, places[k], SIZE_MAX, neighbors, own + 1);
        for (size_t j = 0; j <= c.sizes[k]; j++)
            own[j] = order[own[j]];
    }
    nearest_free(index);
    FREE(x);
    FREE(places);
    FREE(order);
    return c;
}

void conditionals_free(Conditionals *conditionals) {
    FREE(conditionals->rows);
    FREE(conditionals->sizes);
    *conditionals = (Conditionals){0};
}

typedef struct {
    const Conditionals *conditionals;
    const Kernel *kernel;
    double group_variance, scale;
    Locale locale;
    size_t *group;        // of the neighbours, and then of the row
    double *a, *gradient; // the second is NULL if none is wanted
} Worker;

// The derivative of −ln(d)/2 − e²/(2σ²d) by C, in the locale's room.
static Matrix slope_of(const Worker *worker, double e, double d) {
    const size_t m = worker->locale.count;
    const double by_error = e / (2 * worker->scale * d), by_variance = (e * by_error - 0.5) / d;
    double *b = worker->locale.w, *a = worker->a;
    scale_by(b, -1, m);
    b[m] = 1;
    a[m] = 0;
    const Matrix slope = submatrix(worker->locale.room, 0, 0, m + 1, m + 1);
    for (size_t j = 0; j <= m; j++) {
        const double with_b = by_variance * b[j] + by_error * a[j], with_a = by_error * b[j];
        double *column = entry(slope, 0, j);
#pragma omp simd
        for (size_t i = j; i <= m; i++)
            column[i] = with_b * b[i] + with_a * a[i];
    }
    return slope;
}

static GroupEffects effects_of(const Worker *worker, const size_t *own) {
    const size_t m = worker->locale.count, *group = worker->conditionals->data->group;
    for (size_t j = 0; group && j <= m; j++)
        worker->group[j] = group[own[j < m ? j + 1 : 0]];
    return (GroupEffects){worker->group, worker->group_variance};
}

enum { QUADRATIC, REST, BY_GROUP_VARIANCE, GRADIENT }; // the places in `totals`

static void add_density(Worker *worker, size_t k, double *totals) {
    const Conditionals *c = worker->conditionals;
    const Data *data = c->data;
    const size_t *own = c->rows + k * (c->neighbors + 1), m = worker->locale.count = c->sizes[k];
    for (size_t j = 0; j < m; j++)
        worker->a[j] = data->y[worker->locale.rows[j] = own[j + 1]];
    Points points =
        locale_gather(&worker->locale, worker->kernel, data->x, data->x + *own * data->p);
    const Matrix covariance = locale_covariance(&worker->locale, &points);
    const GroupEffects effects = effects_of(worker, own);
    group_effects_add(effects, covariance);
    for (size_t j = 0; j <= m; j++)
        *entry(covariance, j, j) += 1;
    const double d = locale_solve(&worker->locale, worker->a);
    double e = data->y[*own];
    for (size_t j = 0; j < m; j++)
        e -= worker->locale.w[j] * data->y[own[j + 1]];
    totals[QUADRATIC] += e * e / d;
    totals[REST] -= log(d) / 2;
    if (worker->gradient && d > 0) {
        const Matrix slope = slope_of(worker, e, d);
        totals[BY_GROUP_VARIANCE] += group_effects_gradient(effects, slope);
        kernel_gradient(&points, slope, worker->gradient, NULL);
        add_multiple(totals + GRADIENT, 1, worker->gradient, worker->kernel->parameter_count);
    }
    points_free(&points);
}

Sums conditionals_at(const Conditionals *conditionals, const Kernel *kernel, double group_variance,
                     double scale, double *gradient) {
    const size_t count = conditionals->count, parameters = kernel->parameter_count;
    const Matrix totals = matrix_new(GRADIENT + parameters, (count + RUN - 1) / RUN);
#pragma omp parallel
    {
        Worker worker = {conditionals,
                         kernel,
                         group_variance,
                         scale,
                         locale_new(conditionals->neighbors, conditionals->data->p),
                         NEW(size_t, conditionals->neighbors + 1),
                         NEW(double, conditionals->neighbors + 1),
                         gradient ? NEW(double, parameters) : NULL};
#pragma omp for schedule(dynamic, RUN)
        for (size_t k = 0; k < count; k++)
            add_density(&worker, k, entry(totals, 0, k / RUN));
        locale_free(&worker.locale);
        FREE(worker.group);
        FREE(worker.a);
        FREE(worker.gradient);
    }
    for (size_t run = 1; run < totals.columns; run++)
        add_multiple(totals.at, 1, entry(totals, 0, run), totals.rows);
    for (size_t k = 0; gradient && k < parameters; k++)
        gradient[k] = totals.at[GRADIENT + k];
    const Sums sums = {totals.at[QUADRATIC],
                       isfinite(totals.at[QUADRATIC] + totals.at[REST]) ? totals.at[REST]
                                                                        : -INFINITY,
                       totals.at[BY_GROUP_VARIANCE]};
    matrix_free(totals);
    return sums;
}
