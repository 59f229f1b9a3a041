#include "numeric/whole.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"

bool data_is_whole(const Data *data) {
    return team_size(data->team) == 1;
}

size_t whole_count(const Data *data, size_t count) {
    return team_place(data->team, count).total;
}

size_t whole_offset(const Data *data, size_t count) {
    return team_place(data->team, count).first;
}

double *whole_values(const Data *data, const double *values, size_t count) {
    return team_gather(data->team, values, 1, team_place(data->team, count));
}

// They travel as a byte to a double.
char **whole_texts(const Data *data, char *const *texts, size_t count) {
    size_t size = 0;
    for (size_t k = 0; k < count; k++)
        size += strlen(texts[k]) + 1;
    double *own = NEW(double, size);
    for (size_t k = 0, start = 0; k < count; start += strlen(texts[k++]) + 1)
        for (size_t i = 0; texts[k][i]; i++)
            own[start + i] = texts[k][i];
    double *all = whole_values(data, own, size);
    size = whole_count(data, size);
    char *bytes = NEW(char, size), **whole = NEW(char *, whole_count(data, count));
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)all[i];
    for (size_t k = 0, start = 0; start < size; start += strlen(bytes + start) + 1)
        whole[k++] = text_copy(bytes + start);
    free(bytes);
    free(all);
    free(own);
    return whole;
}

void whole_sums(const Data *data, double *sums, size_t count) {
    team_sum(data->team, sums, count);
}

static Moments pooled_moments(const Data *data) {
    if (!data->shelf)
        return moments(data->x, data->n * data->p, 1);
    double *means = NEW(double, data->p), within = 0;
    for (size_t d = 0; d < data->p; d++) {
        double *values = data_feature(data, d);
        const Moments own = moments(values, data->n, 1);
        means[d] = own.mean;
        within += square(own.sd) / (double)data->p;
        free(values);
    }
    const Moments between = moments(means, data->p, 1);
    free(means);
    return (Moments){between.mean, sqrt(within + square(between.sd))};
}

double whole_variance(const Data *data) {
    const size_t values = data->n * data->p;
    const Moments own = values > 0 ? pooled_moments(data) : (Moments){0};
    const double share = (double)values / (double)whole_count(data, values);
    const double mean = team_total(data->team, share * own.mean);
    return team_total(data->team, share * (square(own.sd) + square(own.mean - mean)));
}

// Over the rows of `lows` and `highs`.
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

void whole_ranges(const Data *data, double *low, double *high) {
    if (!data->shelf)
        find_ranges(data->x, data->x, data->n, data->p, low, high);
    for (size_t d = 0; data->shelf && d < data->p; d++) {
        double *values = data_feature(data, d);
        find_ranges(values, values, data->n, 1, low + d, high + d);
        free(values);
    }
    double *lows = whole_values(data, low, data->p), *highs = whole_values(data, high, data->p);
    find_ranges(lows, highs, team_size(data->team), data->p, low, high);
    free(lows);
    free(highs);
}
