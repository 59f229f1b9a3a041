#include "gp/local.h"

#include "base/memory.h"
#include "kernel/anatomy.h"
#include "numeric/array.h"
#include "solve/basis.h"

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

static size_t width_of(const Local *local) {
    return local->p + (local->group_variance > 0);
}

// Neighbours are chosen by the features alone.
static double *neighbor_metric(const Local *local) {
    if (local->group_variance == 0)
        return metric_for(&local->kernel, local->x, local->n, local->p);
    Kernel of_features =
        kernel_subtree(&local->kernel, local->kernel.nodes[kernel_root(&local->kernel)].left);
    double *metric = metric_for(&of_features, local->x, local->n, width_of(local));
    metric[local->p] = 0;
    kernel_free(&of_features);
    return metric;
}

void local_prepare(Local *local) {
    const Observed observed = {.kernel = &local->kernel,
                               .noise = local->noise,
                               .n = local->n,
                               .p = width_of(local),
                               .outputs = 1,
                               .x = local->x,
                               .y = local->y,
                               .weight = local->weight};
    double *metric = neighbor_metric(local);
    vecchia_free(local->vecchia);
    local->vecchia = vecchia_fit(
        &observed, metric, (VecchiaSizes){local->basis, local->neighbors, 2 * local->neighbors});
    free(metric);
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
    free(f);
    return change <= SETTLED ? SUCCESS
                             : failure(STANDARDIZE_OR_LOWER_VARIANCE,
                                       "the Laplace approximation did not converge");
}

// Repeated rows would make a system without noise singular.
static double least_noise(const Kernel *kernel, const double *x, size_t n, size_t p) {
    double *diagonal = kernel_diagonal(kernel, x, n, p);
    const double noise = LEAST_NOISE * diagonal[argmax(diagonal, n)];
    free(diagonal);
    return noise;
}

// Takes the rows in the local order, and about the origin.
static void take_rows(Local *local, const Data *shuffled) {
    double *moved = less_origin(shuffled->x, local->n, local->p, local->origin);
    local->x = moved;
    local->y = COPY(double, shuffled->y, local->n);
    if (local->group_variance == 0)
        return;
    local->x = rows_with_groups(moved, local->n, local->p, shuffled->group);
    Kernel of_features = local->kernel;
    local->kernel = kernel_with_groups(&of_features, local->p, local->group_variance);
    kernel_free(&of_features);
    free(moved);
}

static Status condition(const Likelihood *likelihood, const Prior *prior, const Data *shuffled,
                        Local *local) {
    if (!likelihood->has_noise) {
        const Responses responses =
            responses_of(likelihood, shuffled, local->center, prior->nuisance.of[DISPERSION]);
        return find_mode(&responses, local);
    }
    for (size_t i = 0; i < local->n; i++)
        local->y[i] = (local->y[i] - local->center) / prior->unit;
    local->noise =
        fmax(prior->noise, least_noise(&local->kernel, local->x, local->n, width_of(local)));
    local_prepare(local);
    return SUCCESS;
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
                     .origin =
                         kernel_is_stationary(&prior->kernel) ? basis_center(data) : NEW(double, p),
                     .weight = filled(n, 1),
                     .order = random_permutation(random, n)};
    random_free(random);
    Data shuffled = data_subset(data, local->order, n);
    take_rows(local, &shuffled);
    Status status = kernel_check(&local->kernel, local->x, n, width_of(local));
    if (!status.failed)
        status = condition(likelihood, prior, &shuffled, local);
    data_free(&shuffled);
    return status;
}

void local_store(Archive *file, Local *local, size_t p, double group_variance) {
    local->p = p;
    local->group_variance = group_variance;
    store_count(file, "neighbors", &local->neighbors);
    store_count(file, "basis", &local->basis);
    kernel_store(file, &local->kernel, width_of(local));
    archive_check(file,
                  group_variance == 0 ||
                      local->kernel.nodes[kernel_root(&local->kernel)].operation == NODE_SUM,
                  "node");
    store_number(file, "row-noise", &local->noise);
    store_number(file, "center", &local->center);
    store_count(file, "rows", &local->n);
    archive_check(file,
                  local->neighbors > 0 && 2 * local->neighbors < local->n && local->noise > 0 &&
                      local->basis <= LARGEST_BASIS,
                  "rows");
    store_numbers(file, "origin", &local->origin, 1, p);
    store_numbers(file, "row", &local->x, local->n, width_of(local));
    store_numbers(file, "targets", &local->y, 1, local->n);
    store_numbers(file, "weights", &local->weight, 1, local->n);
    archive_check(file, smallest(local->weight, local->n) > 0, "weights");
}

void local_free(Local *local) {
    vecchia_free(local->vecchia);
    kernel_free(&local->kernel);
    free(local->origin);
    free(local->x);
    free(local->y);
    free(local->weight);
    free(local->order);
}

static Forecast in_own_units(const Local *local, double unit, Forecast forecast, size_t rows) {
    for (size_t i = 0; i < rows; i++) {
        forecast.mean[i] = local->center + unit * forecast.mean[i];
        if (local->group_variance > 0) // which is no part of the function
            forecast.variance[i] = fdim(forecast.variance[i], local->group_variance);
    }
    return forecast;
}

Forecast local_predict(const Local *local, double unit, const double *x, size_t rows) {
    double *moved = less_origin(x, rows, local->p, local->origin);
    double *wider =
        local->group_variance > 0 ? rows_with_groups(moved, rows, local->p, NULL) : NULL;
    const Forecast forecast = vecchia_predict(local->vecchia, wider ? wider : moved, rows);
    free(wider);
    free(moved);
    return in_own_units(local, unit, forecast, rows);
}

Forecast local_leave_out(Local *local, double unit) {
    local->basis = 0;
    local_prepare(local);
    size_t *place = NEW(size_t, local->n);
    for (size_t i = 0; i < local->n; i++)
        place[local->order[i]] = i;
    const Forecast forecast = vecchia_leave_out(local->vecchia, place, local->n);
    free(place);
    return in_own_units(local, unit, forecast, local->n);
}
