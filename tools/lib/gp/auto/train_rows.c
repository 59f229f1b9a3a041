#include "gp/auto/train_rows.h"

#include "base/memory.h"
#include "numeric/array.h"

enum { STRETCHES = 25 }; // of time, for the search

static void take_values(TrainRows *train, const Data *data) {
    const double sd = moments(data->y, data->n, 1).sd;
    train->ranges = ranges_new(data->x, data->n, data->p, data->levels);
    train->unit = sd > 0 ? sd : 1;
    *train->base = sd > 0 ? weighted_mean(data->y, data->weight, data->n) : *data->y;
    for (size_t i = 0; i < data->n; i++)
        train->y[i] = (data->y[i] - *train->base) / train->unit;
}

// Of two classes, only the second has an output.
static void take_shares(TrainRows *train) {
    train->unit = 1;
    for (size_t i = 0; i < train->n; i++)
        for (size_t c = 0; c < train->outputs; c++) {
            train->y[i * train->outputs + c] =
                train->shares[(i + 1) * train->classes - train->outputs + c];
            train->base[c] +=
                train->y[i * train->outputs + c] * train->search_weight[i] / (double)train->n;
        }
    for (size_t i = 0; i < train->n; i++)
        add_multiple(train->y + i * train->outputs, -1, train->base, train->outputs);
}

// Numbers the groups as they first occur. A lone group cannot be left out, and gives NULL.
static size_t *groups_of(const Data *data) {
    if (!data->group || count_codes(data->group, data->n) < 2)
        return NULL;
    size_t *group = NEW(size_t, data->n), *number = NEW(size_t, data->n), count = 0;
    for (size_t i = 0; i < data->n; i++) {
        if (number[data->group[i]] == 0)
            number[data->group[i]] = ++count;
        group[i] = number[data->group[i]] - 1;
    }
    FREE(number);
    return group;
}

// Cuts the time into parts of about as many rows each, but never within one time. A lone time
// gives NULL.
static size_t *stretches_of(const Data *data, size_t parts) {
    if (!data->time || count_codes(data->time, data->n) < 2)
        return NULL;
    size_t *stretch = NEW(size_t, data->n), *before = NEW(size_t, data->n + 1);
    for (size_t i = 0; i < data->n; i++)
        before[data->time[i] + 1]++;
    for (size_t t = 0; t < data->n; t++)
        before[t + 1] += before[t];
    for (size_t i = 0; i < data->n; i++)
        stretch[i] = (before[data->time[i]] + before[data->time[i] + 1]) * parts / (2 * data->n);
    close_gaps(stretch, data->n);
    FREE(before);
    return stretch;
}

void train_rows_prepare(TrainRows *train, const Data *merged) {
    const size_t n = train->n = merged->n;
    train->classes = merged->classes;
    train->outputs = score_count(merged->classes);
    train->knots = knots_new(merged);
    train->source = merged->source;
    train->places = knots_places(&train->knots, merged->x, n);
    train->y = NEW(double, n * train->outputs);
    train->base = NEW(double, train->outputs);
    train->search_weight = COPY(double, merged->weight, n);
    train->period = stretches_of(merged, FOLDS);
    train->group = train->period ? NULL : groups_of(merged); // where there are both, time decides
    train->cluster = train->group ? COPY(size_t, train->group, n) : stretches_of(merged, STRETCHES);
    if (merged->classes)
        take_shares(train);
    else
        take_values(train, merged);
}

static void store_groups(Archive *file, TrainRows *train) {
    bool is_grouped = train->group != NULL;
    store_optional_flag(file, "grouped", &is_grouped);
    if (!is_grouped)
        return;
    if (file->is_loading)
        train->group = NEW(size_t, train->n);
    for (size_t i = 0; i < train->n; i++)
        store_count(file, "group", train->group + i);
}

static void store_recurring(Archive *file, TrainRows *train) {
    size_t count = 0;
    for (size_t i = 0; !file->is_loading && i < train->n; i++)
        count += train->recurs[i];
    store_count(file, "recurring", &count);
    for (size_t k = 0, row = 0; k < count; k++, row++) {
        while (!file->is_loading && !train->recurs[row])
            row++;
        store_count(file, "set", &row);
        archive_check(file, row < train->n, "set");
        train->recurs[row] = true;
    }
}

void train_rows_store(Archive *file, TrainRows *train, size_t p, size_t classes) {
    train->classes = classes;
    train->outputs = score_count(classes);
    knots_store(file, &train->knots, p);
    store_count(file, "rows", &train->n);
    archive_check(file, train->n > 0, "rows");
    store_numbers(file, "places", &train->places, train->n, p);
    store_numbers(file, "targets", &train->y, train->n, train->outputs);
    store_numbers(file, "base", &train->base, 1, train->outputs);
    store_number(file, "unit", &train->unit);
    store_numbers(file, "weights", &train->weight, 1, train->n);
    archive_check(file, smallest(train->weight, train->n) > 0, "weights");
    if (file->is_loading)
        train->recurs = NEW(bool, train->n);
    if (file->version >= 3) {
        store_recurring(file, train);
        store_groups(file, train);
        ranges_store(file, &train->ranges, p);
    }
}

void train_rows_free(TrainRows *train) {
    knots_free(&train->knots);
    FREE(train->ranges);
    FREE(train->places);
    FREE(train->y);
    FREE(train->base);
    FREE(train->weight);
    FREE(train->search_weight);
    FREE(train->set_of);
    FREE(train->copies);
    FREE(train->shares);
    FREE(train->deviation);
    FREE(train->recurs);
    FREE(train->repeats);
    FREE(train->group);
    FREE(train->period);
    FREE(train->cluster);
}

double *train_rows_features(const TrainRows *train, RowList list) {
    double *places = gather(train->places, train->knots.p, list.rows, list.count);
    double *x = warp(&train->knots, train->knots.at, places, list.count);
    FREE(places);
    return x;
}
