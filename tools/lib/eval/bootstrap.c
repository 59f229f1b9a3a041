#include "eval/bootstrap.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "numeric/random.h"

Metrics metrics_against(const Scored *scored, const Scored *rival) {
    Metrics metrics = metrics_of(scored);
    if (!rival)
        return metrics;
    const Metrics own = metrics, other = metrics_of(rival);
    metrics.count = 1; // n stays as it is
    for (size_t m = 1; m < own.count; m++)
        for (size_t k = 1; k < other.count; k++)
            if (text_equals(own.name[m], other.name[k])) {
                metrics.name[metrics.count] = own.name[m];
                metrics.value[metrics.count++] = own.value[m] - other.value[k];
            }
    return metrics;
}

static Metrics resampled(const Scored *scored, const Scored *rival, size_t seed) {
    const size_t n = scored->n;
    Random *random = random_new(seed);
    size_t *rows = NEW(size_t, n);
    for (size_t i = 0; i < n; i++)
        rows[i] = (size_t)(random_uniform(random) * (double)n);
    Scored a = scored_subset(scored, rows, n),
           b = rival ? scored_subset(rival, rows, n) : (Scored){0};
    const Metrics metrics = metrics_against(&a, rival ? &b : NULL);
    scored_free(&a);
    scored_free(&b);
    free(rows);
    random_free(random);
    return metrics;
}

Intervals bootstrap(const Scored *scored, const Scored *rival, size_t resamples, size_t seed) {
    // Each resample has a seed of its own, so the threads do not change the result.
    Random *random = random_new(seed);
    const size_t first_seed = gsl_rng_get(random);
    random_free(random);
    Metrics *draws = NEW(Metrics, resamples);
#pragma omp parallel for
    for (size_t r = 0; r < resamples; r++)
        draws[r] = resampled(scored, rival, first_seed + r);
    Intervals intervals = {draws[0], draws[0]};
    double *values = NEW(double, resamples);
    for (size_t m = 0; m < draws[0].count; m++) {
        size_t count = 0;
        for (size_t r = 0; r < resamples; r++)
            if (!isnan(draws[r].value[m]))
                values[count++] = draws[r].value[m];
        double *sorted = sorted_copy(values, count);
        intervals.low.value[m] = count > 0 ? quantile(sorted, count, 0.025) : NAN;
        intervals.high.value[m] = count > 0 ? quantile(sorted, count, 0.975) : NAN;
        free(sorted);
    }
    free(values);
    free(draws);
    return intervals;
}
