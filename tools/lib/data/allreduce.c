#include "data/allreduce.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"

bool data_has_all_rows(const Data *data) {
    return comm_size(data->comm) == 1;
}

size_t global_count(const Data *data, size_t count) {
    return comm_place(data->comm, count).total;
}

size_t global_offset(const Data *data, size_t count) {
    return comm_place(data->comm, count).first;
}

double *global_values(const Data *data, const double *values, size_t count) {
    return comm_gather(data->comm, values, 1, comm_place(data->comm, count));
}

// Each byte travels as a double.
char **global_texts(const Data *data, char *const *texts, size_t count) {
    size_t size = 0;
    for (size_t k = 0; k < count; k++)
        size += strlen(texts[k]) + 1;
    double *own = NEW(double, size);
    for (size_t k = 0, start = 0; k < count; start += strlen(texts[k++]) + 1)
        for (size_t i = 0; texts[k][i]; i++)
            own[start + i] = texts[k][i];
    double *all = global_values(data, own, size);
    size = global_count(data, size);
    char *bytes = NEW(char, size), **whole = NEW(char *, global_count(data, count));
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)all[i];
    for (size_t k = 0, start = 0; start < size; start += strlen(bytes + start) + 1)
        whole[k++] = text_copy(bytes + start);
    FREE(bytes);
    FREE(all);
    FREE(own);
    return whole;
}

void global_sums(const Data *data, double *sums, size_t count) {
    comm_allreduce(data->comm, sums, count);
}

// Of all this rank's feature values together.
static Moments pooled_moments(const Data *data) {
    if (!data->disk)
        return moments(data->x, data->n * data->p, 1);
    double *means = NEW(double, data->p), within = 0;
    for (size_t d = 0; d < data->p; d++) {
        double *values = data_feature(data, d);
        const Moments own = moments(values, data->n, 1);
        means[d] = own.mean;
        within += square(own.sd) / (double)data->p;
        FREE(values);
    }
    const Moments between = moments(means, data->p, 1);
    FREE(means);
    return (Moments){between.mean, sqrt(within + square(between.sd))};
}

double global_variance(const Data *data) {
    const size_t values = data->n * data->p;
    const Moments own = values > 0 ? pooled_moments(data) : (Moments){0};
    const double share = (double)values / (double)global_count(data, values);
    const double mean = comm_total(data->comm, share * own.mean);
    return comm_total(data->comm, share * (square(own.sd) + square(own.mean - mean)));
}

// Each column's least value in `lows`, and its greatest in `highs`.
static void find_ranges(const double *lows, const double *highs, size_t rows, size_t p, double *low,
                        double *high) {
    for (size_t d = 0; d < p; d++) {
        low[d] = INFINITY;
        high[d] = -INFINITY;
    }
    for (size_t i = 0; i < rows; i++)
        for (size_t d = 0; d < p; d++) {
            low[d] = lows[i * p + d] < low[d] ? lows[i * p + d] : low[d];
            high[d] = highs[i * p + d] > high[d] ? highs[i * p + d] : high[d];
        }
}

void global_ranges(const Data *data, double *low, double *high) {
    if (!data->disk)
        find_ranges(data->x, data->x, data->n, data->p, low, high);
    for (size_t d = 0; data->disk && d < data->p; d++) {
        double *values = data_feature(data, d);
        find_ranges(values, values, data->n, 1, low + d, high + d);
        FREE(values);
    }
    double *lows = global_values(data, low, data->p), *highs = global_values(data, high, data->p);
    find_ranges(lows, highs, comm_size(data->comm), data->p, low, high);
    FREE(lows);
    FREE(highs);
}
