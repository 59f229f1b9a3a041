#include "eval/conformity.h"

#include "base/memory.h"
#include "eval/clusters.h"
#include "numeric/array.h"

enum { POWER_STEPS = 10 };

// It works on the scores' ranks, as one outlier says nothing about a quantile.
double conformity_effective_rows(const Conformity *held) {
    double *sorted = sorted_copy(held->score, held->n), *rank = NEW(double, held->n);
    for (size_t i = 0; i < held->n; i++)
        rank[i] = (double)count_below(sorted, held->n, held->score[i]);
    Clusters clusters = clusters_of(held->group, held->time, held->n);
    const double rows = effective_rows(rank, held->weight, &clusters);
    clusters_free(&clusters);
    FREE(rank);
    FREE(sorted);
    return rows;
}

double conformity_quantile(const Conformity *held, double level, size_t rank, double effective) {
    const double share = fmax((double)rank / (double)held->n, level * (effective + 1) / effective);
    return weighted_quantile(held->score, held->weight, held->n, share);
}

double one_sided_share(double level, size_t n, double effective) {
    const double within = fmax(level, 1 - level), rounding = 1e-12;
    const double rank = ceil(within * (double)(n + 1) * (1 - rounding));
    return fmax(rank / (double)n, 0.5 + (within - 0.5) * (effective + 1) / effective);
}

// The ratio of the mean score to that in the first half of each fold.
static double growth_within(const Conformity *held, size_t folds) {
    double *first = filled(folds, INFINITY), *last = NEW(double, folds);
    for (size_t i = 0; i < held->n; i++) {
        first[held->fold[i]] = fmin(first[held->fold[i]], (double)held->time[i]);
        last[held->fold[i]] = fmax(last[held->fold[i]], (double)held->time[i]);
    }
    double *early = NEW(double, held->n);
    for (size_t i = 0; i < held->n; i++)
        if (2 * (double)held->time[i] <= first[held->fold[i]] + last[held->fold[i]])
            early[i] = weight_at(held->weight, i);
    const double growth = weighted_mean(held->score, held->weight, held->n) /
                          weighted_mean(held->score, early, held->n);
    FREE(early);
    FREE(last);
    FREE(first);
    return growth;
}

// The ratio by which the line through the folds' mean scores rises from the last fold to the middle
// of the next two.
static double growth_across(const Conformity *held, size_t folds) {
    double *mean = NEW(double, folds), *mass = NEW(double, folds);
    for (size_t i = 0; i < held->n; i++) {
        mean[held->fold[i]] += weight_at(held->weight, i) * held->score[i];
        mass[held->fold[i]] += weight_at(held->weight, i);
    }
    const double middle = (double)(folds - 1) / 2;
    double level = 0, products = 0, squares = 0;
    for (size_t k = 0; k < folds; k++) {
        level += mean[k] / mass[k] / (double)folds;
        products += ((double)k - middle) * mean[k] / mass[k];
        squares += square((double)k - middle);
    }
    FREE(mass);
    FREE(mean);
    const double slope = folds > 1 ? fmax(products / squares, 0) : 0;
    return (level + slope * (middle + 1.5)) / (level + slope * middle);
}

double conformity_growth(const Conformity *held) {
    if (!held->time || !held->fold)
        return 1;
    const size_t folds = count_codes(held->fold, held->n);
    return fmin(fmax(growth_within(held, folds), 1) * fmax(growth_across(held, folds), 1), 2);
}

// The dispersion is profiled out.
static double pseudo_deviance(double power, const double *y, const double *mean,
                              const double *weight, size_t n) {
    double pearson = 0, logs = 0;
    for (size_t i = 0; i < n; i++) {
        pearson += weight_at(weight, i) * square(y[i] - mean[i]) / pow(mean[i], power);
        logs += weight_at(weight, i) * log(mean[i]);
    }
    return log(pearson) + power * logs / total_weight(weight, n);
}

double variance_power(const double *y, const double *mean, const double *weight, size_t n) {
    double best = 1, least = INFINITY;
    for (size_t step = 0; step <= POWER_STEPS; step++) {
        const double power = 1 + (double)step / POWER_STEPS;
        const double deviance = pseudo_deviance(power, y, mean, weight, n);
        if (deviance < least) {
            least = deviance;
            best = power;
        }
    }
    return best;
}
