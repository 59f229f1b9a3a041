#include "data/data.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

double *data_rows(const Data *data, const size_t *rows, size_t count) {
    if (!data->disk)
        return gather(data->x, data->p, rows, count);
    size_t *places = gather_counts(data->places, rows, count);
    double *x = disk_matrix_rows(data->disk, places, count);
    FREE(places);
    return x;
}

double *data_run(const Data *data, size_t first, size_t count) {
    return data->disk ? disk_matrix_rows(data->disk, data->places + first, count)
                      : COPY(double, data->x + first * data->p, count * data->p);
}

double *data_feature(const Data *data, size_t feature) {
    return data->disk ? disk_matrix_column(data->disk, feature, data->places, data->n)
                      : column_of(data->x, data->n, data->p, feature);
}

typedef struct {
    const Data *data;
    RobustStats *stats;
} Summary;

static void summarize_feature(void *context, size_t d) {
    const Summary *summary = context;
    const Data *data = summary->data;
    double *column = data->disk ? data_feature(data, d) : NULL;
    summary->stats[d] = column ? robust_stats_of(column, data->n, 1)
                               : robust_stats_of(data->x + d, data->n, data->p);
    FREE(column);
}

RobustStats *data_robust_stats(const Data *data) {
    if (data->robust_stats)
        return COPY(RobustStats, data->robust_stats, data->p);
    Summary summary = {.data = data, .stats = NEW(RobustStats, data->p)};
    parallel_for(summarize_feature, &summary, data->p,
                 deserves_threads(data->n, data->p) && !data->disk);
    return summary.stats;
}

// The rows' weights, but 0 for a row with an outlier that sets its feature's scale. If every row
// has one, they all keep their weights.
static double *inlier_weights(const Data *data, const RobustStats *stats) {
    double *weight = COPY(double, data->weight, data->n);
    for (size_t d = 0; d < data->p; d++)
        for (size_t i = 0; outliers_set_scale(&stats[d]) && i < data->n; i++)
            if (!is_inlier(&stats[d], data->x[i * data->p + d]))
                weight[i] = 0;
    return sum(weight, data->n) > 0 ? weight
                                    : memcpy(weight, data->weight, data->n * sizeof *weight);
}

double *data_inlier_means(const Data *data) {
    RobustStats *stats = data_robust_stats(data);
    double *weight = inlier_weights(data, stats), *means = NEW(double, data->p);
    const bool is_even = smallest(weight, data->n) == largest(weight, data->n);
    for (size_t d = 0; d < data->p; d++) {
        double *values = is_even ? NULL : data_feature(data, d);
        means[d] = is_even ? stats[d].all.mean : weighted_mean(values, weight, data->n);
        FREE(values);
    }
    FREE(stats);
    FREE(weight);
    return means;
}

static size_t *codes_of_rows(const size_t *codes, const size_t *rows, size_t count) {
    if (!codes)
        return NULL;
    size_t *own = gather_counts(codes, rows, count);
    close_gaps(own, count);
    return own;
}

Data data_subset(const Data *data, const size_t *rows, size_t count) {
    return (Data){.n = count,
                  .p = data->p,
                  .x = data_rows(data, rows, count),
                  .y = gather(data->y, 1, rows, count),
                  .weight = gather(data->weight, 1, rows, count),
                  .classes = data->classes,
                  .comm = data->comm,
                  .source = data->source,
                  .levels = data->levels,
                  .names = data->names,
                  .are_counts = data->are_counts,
                  .power = data->power,
                  .group = codes_of_rows(data->group, rows, count),
                  .time = codes_of_rows(data->time, rows, count),
                  .offset = gather(data->offset, 1, rows, count)};
}

void data_free(Data *data) {
    FREE(data->x);
    FREE(data->y);
    FREE(data->weight);
    FREE(data->offset);
    FREE(data->group);
    FREE(data->time);
}

double data_log_rate(const Data *data) {
    const double power = data_power(data);
    double total = 0, exposure = 0;
    for (size_t i = 0; i < data->n; i++) {
        total += data->weight[i] * data->y[i] * exp((1 - power) * offset_of(data, i));
        exposure += data->weight[i] * exp((2 - power) * offset_of(data, i));
    }
    return log(total / exposure);
}

double data_positive_share(const Data *data) {
    double positive = 0;
    for (size_t i = 0; i < data->n; i++)
        positive += data->y[i] > 0 ? data->weight[i] : 0;
    return positive / sum(data->weight, data->n);
}

size_t *fold_rows(const Folds *folds, size_t n, size_t fold, bool inside, size_t *count) {
    size_t *rows = NEW(size_t, n);
    *count = 0;
    for (size_t i = 0; i < n; i++) {
        const size_t own = folds->of_row[i];
        const bool is_fitted = folds->look_forward ? own < fold : own != fold;
        if (inside ? own == fold : is_fitted)
            rows[(*count)++] = i;
    }
    return rows;
}

FoldSplit fold_split(const Data *data, const Folds *folds, size_t fold) {
    size_t fitted = 0, held_out = 0;
    size_t *outside = fold_rows(folds, data->n, fold, false, &fitted);
    size_t *inside = fold_rows(folds, data->n, fold, true, &held_out);
    const FoldSplit split = {data_subset(data, outside, fitted),
                             data_subset(data, inside, held_out), inside};
    FREE(outside);
    return split;
}

void fold_split_free(FoldSplit *split) {
    data_free(&split->fitted);
    data_free(&split->held_out);
    FREE(split->held_out_rows);
}
