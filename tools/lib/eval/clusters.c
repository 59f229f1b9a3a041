#include "eval/clusters.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <gsl/gsl_cdf.h>

// Runs of about equal length, in which rows of one time stay together.
static size_t *stretches_of(const size_t *time, size_t n) {
    RowsByCode sorted = rows_by_code(time, n, count_codes(time, n));
    size_t *stretch = NEW(size_t, n);
    for (size_t i = 0; i < n; i++)
        stretch[i] = sorted.start[time[i]] * TIME_STRETCHES / n;
    rows_by_code_free(&sorted);
    return stretch;
}

Clusters clusters_of(const size_t *group, const size_t *time, size_t n) {
    size_t *of_row = time    ? stretches_of(time, n)
                     : group ? COPY(size_t, group, n)
                             : first_numbers(n);
    const size_t count = close_gaps(of_row, n);
    return (Clusters){.count = count, .of_row = of_row, .sorted = rows_by_code(of_row, n, count)};
}

void clusters_free(Clusters *clusters) {
    FREE(clusters->of_row);
    rows_by_code_free(&clusters->sorted);
}

// The cluster-robust (sandwich) standard error of the values' weighted mean.
static double standard_error(const double *values, const double *weight, const Clusters *clusters) {
    const size_t n = clustered_rows(clusters);
    const double mean = weighted_mean(values, weight, n), count = (double)clusters->count;
    double *excess = NEW(double, clusters->count);
    for (size_t i = 0; i < n; i++)
        excess[clusters->of_row[i]] += weight_at(weight, i) * (values[i] - mean);
    const double squares = dot(excess, excess, clusters->count);
    FREE(excess);
    return sqrt(squares * count / (count - 1)) / total_weight(weight, n);
}

double effective_rows(const double *values, const double *weight, const Clusters *clusters) {
    const size_t n = clustered_rows(clusters);
    const double unclustered = weight ? square(sum(weight, n)) / dot(weight, weight, n) : (double)n;
    if (!are_clustered(clusters))
        return unclustered;
    const double variance = square(weighted_sd(values, weight, n));
    const double rows = variance / square(standard_error(values, weight, clusters));
    return fmin(rows, unclustered);
}

double student_95(const Clusters *clusters) {
    return gsl_cdf_tdist_Pinv(0.975, (double)clusters->count - 1);
}

double margin_of_error(const double *values, const double *weight, const Clusters *clusters) {
    Clusters rows = clusters_of(NULL, NULL, clustered_rows(clusters));
    const double margin = NORMAL_95 * standard_error(values, weight, &rows);
    clusters_free(&rows);
    return are_clustered(clusters)
               ? fmax(margin, student_95(clusters) * standard_error(values, weight, clusters))
               : margin;
}
