#include "eval/bootstrap.h"

#include "base/jobs.h"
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
    const size_t *start = clusters->sorted.start;
    size_t *drawn = NEW(size_t, clusters->count);
    *count = 0;
    for (size_t k = 0; k < clusters->count; k++) {
        drawn[k] = (size_t)(random_uniform(random) * (double)clusters->count);
        *count += start[drawn[k] + 1] - start[drawn[k]];
    }
    size_t *rows = NEW(size_t, *count), *next = rows;
    for (size_t k = 0; k < clusters->count; k++)
        for (size_t place = start[drawn[k]]; place < start[drawn[k] + 1]; place++)
            *next++ = clusters->sorted.rows[place];
    FREE(drawn);
    random_free(random);
    return rows;
}

typedef struct {
    const Scored *scored, *rival;
    const Clusters *clusters;
    size_t first_seed;
    Metrics *draws;
} Resampling;

// Each resample has a seed of its own, so the threads do not change the result.
static void resample(void *context, size_t r) {
    const Resampling *all = context;
    size_t n = 0, *rows = draw_rows(all->clusters, all->first_seed + r, &n);
    Scored a = scored_subset(all->scored, rows, n),
           b = all->rival ? scored_subset(all->rival, rows, n) : (Scored){0};
    all->draws[r] = metrics_against(&a, all->rival ? &b : NULL);
    scored_free(&a);
    scored_free(&b);
    FREE(rows);
}

static Metrics *draw_metrics(const Scored *scored, const Scored *rival, const Clusters *clusters,
                             size_t resamples, size_t seed) {
    Random *random = random_new(seed);
    Resampling all = {.scored = scored,
                      .rival = rival,
                      .clusters = clusters,
                      .first_seed = gsl_rng_get(random),
                      .draws = NEW(Metrics, resamples)};
    random_free(random);
    parallel_for(resample, &all, resamples, true);
    return all.draws;
}

// Those of one metric's draws that are defined, in rising order.
static double *sorted_draws(const Metrics *draws, size_t resamples, size_t metric, size_t *count) {
    double *values = NEW(double, resamples);
    *count = 0;
    for (size_t r = 0; r < resamples; r++)
        if (!isnan(draws[r].value[metric]))
            values[(*count)++] = draws[r].value[metric];
    double *sorted = sorted_copy(values, *count);
    FREE(values);
    return sorted;
}

static Intervals percentiles(const Metrics *draws, size_t resamples) {
    Intervals intervals = {draws[0], draws[0]};
    for (size_t m = 0; m < draws[0].count; m++) {
        size_t count = 0;
        double *sorted = sorted_draws(draws, resamples, m, &count);
        intervals.low.value[m] = count > 0 ? quantile(sorted, count, 0.025) : NAN;
        intervals.high.value[m] = count > 0 ? quantile(sorted, count, 0.975) : NAN;
        FREE(sorted);
    }
    return intervals;
}

// Resamples of few clusters spread too little for percentiles, so this takes Student's t times
// their sd, within the metric's range.
static void widen(Intervals *intervals, const Metrics *found, bool are_differences,
                  const Clusters *clusters, const Metrics *draws, size_t resamples) {
    const double k = (double)clusters->count, reach = student_95(clusters) * sqrt(k / (k - 1));
    for (size_t m = 1; m < found->count; m++) {
        size_t count = 0;
        double *sorted = sorted_draws(draws, resamples, m, &count);
        const double margin = count > 0 ? reach * moments(sorted, count, 1).sd : 0;
        const Band range =
            are_differences ? (Band){-INFINITY, INFINITY} : metric_range(found->name[m]);
        double *low = &intervals->low.value[m], *high = &intervals->high.value[m];
        if (isfinite(found->value[m] + margin)) {
            *low = fmin(*low, fmax(found->value[m] - margin, range.low));
            *high = fmax(*high, fmin(found->value[m] + margin, range.high));
        }
        FREE(sorted);
    }
}

Intervals bootstrap(const Scored *scored, const Scored *rival, size_t resamples, size_t seed) {
    Clusters rows = clusters_of(NULL, NULL, scored->n);
    Metrics *draws = draw_metrics(scored, rival, &rows, resamples, seed);
    Intervals intervals = percentiles(draws, resamples);
    FREE(draws);
    clusters_free(&rows);
    Clusters clusters = clusters_of(scored->group, scored->time, scored->n);
    if (are_clustered(&clusters)) {
        const Metrics found = metrics_against(scored, rival);
        draws = draw_metrics(scored, rival, &clusters, resamples, seed);
        widen(&intervals, &found, rival != NULL, &clusters, draws, resamples);
        FREE(draws);
    }
    clusters_free(&clusters);
    return intervals;
}
