#include "gp/local.h"

#include "base/memory.h"
#include "kernel/structure.h"
#include "numeric/array.h"
#include "solve/whitening.h"

enum { MOST_NEWTON_STEPS = 60, SMALLEST_BASIS = 64, BASIS = 256, LARGEST_BASIS = 512 };

static const double SETTLED = 0.001; // a Newton step's root mean square, in the responses' own sds
static const double LONGEST_STEP = 2, LEAST_CURVATURE = 1e-9, LEAST_NOISE = 1e-10;

// The basis keeps within a budget of numbers. A noisy response needs more of it, since its
// neighbours say so little. An expression always has some, for its cycles and trends.
static size_t basis_for(const Likelihood *likelihood, const Kernel *kernel, size_t n) {
    const size_t size = likelihood->has_noise ? min_size(BASIS, (1 << 22) / n)
                                              : min_size(LARGEST_BASIS, (1 << 24) / n);
    return size >= SMALLEST_BASIS ? size : kernel_is_named(kernel) ? 0 : SMALLEST_BASIS;
}

double *metric_for(const Kernel *kernel, const double *x, size_t n, size_t p) {
    double *metric = kernel_metric(kernel, p);
    if (sum(metric, p) > 0)
        return metric;
    for (size_t d = 0; d < p; d++) {
        const double sd = moments(x + d, n, p).sd;
        metric[d] = sd > 0 ? 1 / sd : 0;
    }
    return metric;
}

void local_prepare(Local *local) {
    const Observed observed = {.kernel = &local->kernel,
                               .noise = local->noise,
                               .n = local->n,
                               .p = local->p,
                               .outputs = 1,
                               .x = local->x,
                               .y = local->y,
                               .weight = local->weight,
                               .effects = {local->group, local->group_variance}};
    double *metric = metric_for(&local->kernel, local->x, local->n, local->p);
    vecchia_free(local->vecchia);
    local->vecchia = vecchia_fit(
        &observed, metric, (VecchiaSizes){local->basis, local->neighbors, 2 * local->neighbors});
    FREE(metric);
}

// Adds each group's most likely effect to the function at the train rows.
static void add_group_means(const Local *local, double *f) {
    const size_t groups = count_codes(local->group, local->n);
    double *total = NEW(double, groups), *precision = filled(groups, 1 / local->group_variance);
    for (size_t i = 0; i < local->n; i++) {
        total[local->group[i]] += local->weight[i] * (local->y[i] - f[i]);
        precision[local->group[i]] += local->weight[i];
    }
    for (size_t i = 0; i < local->n; i++)
        f[i] += total[local->group[i]] / precision[local->group[i]];
    FREE(total);
    FREE(precision);
}

// Newton's method: each step is a Gaussian regression on f + slope/curvature.
static Status find_mode(const Responses *responses, Local *local) {
    const size_t n = local->n;
    const Stretch whole = progress_stretch();
    double *f = NEW(double, n), change = INFINITY;
    for (size_t step = 0; step < MOST_NEWTON_STEPS && change > SETTLED; step++) {
        progress_narrow(whole, 1 - pow(0.7, (double)step), 1 - pow(0.7, (double)step + 1));
        for (size_t i = 0; i < n; i++) {
            const Response r = response_at(responses, i, f[i]);
            local->weight[i] = fmax(r.curvature, LEAST_CURVATURE);
            local->y[i] = f[i] + r.slope / local->weight[i];
        }
        local_prepare(local);
        Forecast next = vecchia_predict(local->vecchia, local->x, n);
        if (local->group_variance > 0)
            add_group_means(local, next.mean);
        double squares = 0;
        for (size_t i = 0; i < n; i++) {
            const double move = next.mean[i] - f[i];
            const double curvature = response_at(responses, i, next.mean[i]).curvature;
            squares += fmax(local->weight[i], fmin(curvature, 1)) * square(move);
            // Towards a greater curvature, the step overshoots.
            f[i] += curvature > local->weight[i] ? fmin(fmax(move, -LONGEST_STEP - fabs(f[i]) / 2),
                                                        LONGEST_STEP + fabs(f[i]) / 2)
                                                 : move;
        }
        change = sqrt(squares / (double)n);
        forecast_free(&next);
    }
    FREE(f);
    return change <= SETTLED ? SUCCESS
                             : failure(STANDARDIZE_OR_LOWER_VARIANCE,
                                       "the Laplace approximation did not converge");
}

// Repeated rows would make a system without noise singular.
static double least_noise(const Kernel *kernel, const double *x, size_t n, size_t p) {
    double *diagonal = kernel_diagonal(kernel, x, n, p);
    const double noise = LEAST_NOISE * diagonal[argmax(diagonal, n)];
    FREE(diagonal);
    return noise;
}

Status local_fit(const Likelihood *likelihood, const Prior *prior, const Data *data,
                 size_t neighbors, size_t seed, Local *local) {
    const size_t n = data->n, p = data->p;
    Random *random = random_new(seed);
    *local = (Local){.neighbors = neighbors,
                     .basis = basis_for(likelihood, &prior->kernel, n),
                     .kernel = kernel_scaled(prior->variance, &prior->kernel),
                     .noise = 1,
                     .center = likelihood->center(data),
                     .n = n,
                     .p = p,
                     .group_variance = prior->nuisance.of[GROUP_VARIANCE],
                     .origin = kernel_is_stationary(&prior->kernel) ? data_inlier_means(data)
                                                                    : NEW(double, p),
                     .weight = filled(n, 1),
                     .order = random_permutation(random, n)};
    random_free(random);
    local->x = gather(data->x, p, local->order, n);
    local->y = gather(data->y, 1, local->order, n);
    local->group = data->group ? gather_counts(data->group, local->order, n) : NULL;
    for (size_t i = 0; i < n; i++)
        add_multiple(local->x + i * p, -1, local->origin, p);
    Status status = kernel_check(&local->kernel, local->x, n, p);
    if (status.failed)
        return status;
    if (!likelihood->has_noise) {
        Data shuffled = data_subset(data, local->order, n);
        const Responses responses =
            responses_of(likelihood, &shuffled, local->center, prior->nuisance.of[DISPERSION]);
        status = find_mode(&responses, local);
        data_free(&shuffled);
        return status;
    }
    for (size_t i = 0; i < n; i++)
        local->y[i] = (local->y[i] - local->center) / prior->unit;
    local->noise = fmax(prior->noise, least_noise(&local->kernel, local->x, n, p));
    local_prepare(local);
    return SUCCESS;
}

void local_store(Archive *file, Local *local, size_t p, double group_variance) {
    local->p = p;
    local->group_variance = group_variance;
    store_count(file, "neighbors", &local->neighbors);
    store_count(file, "basis", &local->basis);
    kernel_store(file, &local->kernel, p);
    store_number(file, "row-noise", &local->noise);
    store_number(file, "center", &local->center);
    store_count(file, "rows", &local->n);
    archive_check(file,
                  local->neighbors > 0 && 2 * local->neighbors < local->n && local->noise > 0 &&
                      local->basis <= LARGEST_BASIS,
                  "rows");
    store_numbers(file, "origin", &local->origin, 1, p);
    store_numbers(file, "row", &local->x, local->n, p);
    store_numbers(file, "targets", &local->y, 1, local->n);
    store_numbers(file, "weights", &local->weight, 1, local->n);
    archive_check(file, smallest(local->weight, local->n) > 0, "weights");
    if (group_variance > 0)
        store_groups(file, &local->group, local->n);
}

void local_free(Local *local) {
    vecchia_free(local->vecchia);
    kernel_free(&local->kernel);
    FREE(local->origin);
    FREE(local->x);
    FREE(local->y);
    FREE(local->weight);
    FREE(local->group);
    FREE(local->order);
}

static Forecast in_own_units(const Local *local, double unit, Forecast forecast, size_t rows) {
    for (size_t i = 0; i < rows; i++)
        forecast.mean[i] = local->center + unit * forecast.mean[i];
    return forecast;
}

Forecast local_predict(const Local *local, double unit, const double *x, size_t rows) {
    double *moved = less_origin(x, rows, local->p, local->origin);
    const Forecast forecast = vecchia_predict(local->vecchia, moved, rows);
    FREE(moved);
    return in_own_units(local, unit, forecast, rows);
}

Forecast local_leave_out(Local *local, double unit) {
    local->basis = 0;
    local_prepare(local);
    if (local->group)
        vecchia_set_groups(local->vecchia, local->group);
    size_t *place = NEW(size_t, local->n);
    for (size_t i = 0; i < local->n; i++)
        place[local->order[i]] = i;
    const Forecast forecast = vecchia_leave_out(local->vecchia, place, local->n);
    FREE(place);
    return in_own_units(local, unit, forecast, local->n);
}
