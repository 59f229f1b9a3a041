#include "eval/bootstrap.h"

#include "base/memory.h"
#include "base/text.h"
#include "eval/clusters.h"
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

// The rows of as many clusters as there are, drawn with replacement.
static size_t *draw_rows(const Clusters *clusters, size_t seed, size_t *count) {
    Random *random = random_new(seed);
    const size_t *start = clusters->start;
    size_t *drawn = NEW(size_t, clusters->count);
    *count = 0;
    for (size_t k = 0; k < clusters->count; k++) {
        drawn[k] = (size_t)(random_uniform(random) * (double)clusters->count);
        *count += start[drawn[k] + 1] - start[drawn[k]];
    }
    size_t *rows = NEW(size_t, *count), *next = rows;
    for (size_t k = 0; k < clusters->count; k++)
        for (size_t place = start[drawn[k]]; place < start[drawn[k] + 1]; place++)
            *next++ = clusters->rows[place];
    free(drawn);
    random_free(random);
    return rows;
}

static Metrics resampled(const Scored *scored, const Scored *rival, const Clusters *clusters,
                         size_t seed) {
    size_t n = 0, *rows = draw_rows(clusters, seed, &n);
    Scored a = scored_subset(scored, rows, n),
           b = rival ? scored_subset(rival, rows, n) : (Scored){0};
    Metrics metrics = metrics_against(&a, rival ? &b : NULL);
    metrics.value[0] = (double)scored->n;
    scored_free(&a);
    scored_free(&b);
    free(rows);
    return metrics;
}

// The share of the resamples beyond each end of the interval. Resamples of few clusters spread too
// little, so it is that of the expanded percentile interval (Hesterberg 2015).
static double tail_share(const Clusters *clusters) {
    if (clusters->count == clustered_rows(clusters))
        return 0.025;
    const double count = (double)clusters->count;
    return erfc(reach_95(clusters) * sqrt(count / (count - 1)) / M_SQRT2) / 2;
}

Intervals bootstrap(const Scored *scored, const Scored *rival, size_t resamples, size_t seed) {
    // Each resample has a seed of its own, so the threads do not change the result.
    Random *random = random_new(seed);
    const size_t first_seed = gsl_rng_get(random);
    random_free(random);
    Clusters clusters = clusters_of(scored->group, scored->time, scored->n);
    const double tail = tail_share(&clusters);
    Metrics *draws = NEW(Metrics, resamples);
#pragma omp parallel for
    for (size_t r = 0; r < resamples; r++)
        draws[r] = resampled(scored, rival, &clusters, first_seed + r);
    Intervals intervals = {draws[0], draws[0]};
    double *values = NEW(double, resamples);
    for (size_t m = 0; m < draws[0].count; m++) {
        size_t count = 0;
        for (size_t r = 0; r < resamples; r++)
            if (!isnan(draws[r].value[m]) && !isnan(tail))
                values[count++] = draws[r].value[m];
        double *sorted = sorted_copy(values, count);
        intervals.low.value[m] = count > 0 ? quantile(sorted, count, tail) : NAN;
        intervals.high.value[m] = count > 0 ? quantile(sorted, count, 1 - tail) : NAN;
        free(sorted);
    }
    free(values);
    free(draws);
    clusters_free(&clusters);
    return intervals;
}
