#include "distribution/residuals.h"

#include "base/memory.h"
#include "eval/clusters.h"

Residuals residuals_subset(const Residuals *rows, const size_t *listed, size_t count) {
    return (Residuals){.n = count,
                       .pred = gather(rows->pred, 1, listed, count),
                       .center = gather(rows->center, 1, listed, count),
                       .scale = gather(rows->scale, 1, listed, count),
                       .y = gather(rows->y, 1, listed, count),
                       .weight = gather(rows->weight, 1, listed, count),
                       .group = gather_counts(rows->group, listed, count),
                       .time = gather_counts(rows->time, listed, count),
                       .fold = gather_counts(rows->fold, listed, count)};
}

void residuals_free(Residuals *rows) {
    FREE(rows->pred);
    FREE(rows->center);
    FREE(rows->scale);
    FREE(rows->y);
    FREE(rows->weight);
    FREE(rows->group);
    FREE(rows->time);
    FREE(rows->fold);
}

// `y` has a target for each of the rows.
static void reverse_drifts(const Residuals *rows, double *y) {
    Clusters stretches = clusters_of(NULL, rows->time, rows->n);
    double *error = NEW(double, stretches.count), *mass = NEW(double, stretches.count);
    for (size_t i = 0; i < rows->n; i++) {
        error[stretches.of_row[i]] += rows->weight[i] * (y[i] - rows->pred[i]) / rows->scale[i];
        mass[stretches.of_row[i]] += rows->weight[i];
    }
    for (size_t i = 0; i < rows->n; i++)
        y[i] -= 2 * rows->scale[i] * error[stretches.of_row[i]] / mass[stretches.of_row[i]];
    FREE(mass);
    FREE(error);
    clusters_free(&stretches);
}

Residuals residuals_with_either_drift(const Residuals *rows) {
    const size_t count = rows->time ? 2 * rows->n : rows->n;
    size_t *listed = first_numbers(count);
    for (size_t k = rows->n; k < count; k++)
        listed[k] = k - rows->n;
    const Residuals both = residuals_subset(rows, listed, count);
    if (rows->time)
        reverse_drifts(rows, both.y + rows->n);
    FREE(listed);
    return both;
}
