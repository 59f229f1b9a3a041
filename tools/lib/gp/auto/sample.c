#include "gp/auto/sample.h"

#include "base/memory.h"
#include "numeric/array.h"

enum { STRETCHES = 25 }; // of time, for the search

static void take_values(Sample *s, const Merged *merged) {
    const Data *data = &merged->rows;
    s->ranges = ranges_new(data->x, data->n, data->p);
    s->y = COPY(double, data->y, s->n);
    const double sd = moments(s->y, s->n, 1).sd;
    s->unit = sd > 0 ? sd : 1;
    *s->base = sd > 0 ? weighted_mean(s->y, s->search_weight, s->n) : *s->y;
    s->one_y = NEW(double, s->n);
    for (size_t i = 0; i < s->n; i++) {
        s->y[i] = (s->y[i] - *s->base) / s->unit;
        s->one_y[i] = s->y[i] + merged->deviation[i] / s->unit;
    }
}

// Of two classes, only the second has an output.
static void take_shares(Sample *s, const Merged *merged) {
    s->shares = COPY(double, merged->shares, s->n * s->classes);
    s->y = NEW(double, s->n * s->outputs);
    for (size_t i = 0; i < s->n; i++)
        for (size_t c = 0; c < s->outputs; c++) {
            s->y[i * s->outputs + c] = s->shares[(i + 1) * s->classes - s->outputs + c];
            s->base[c] += s->y[i * s->outputs + c] * s->search_weight[i] / (double)s->n;
        }
    for (size_t i = 0; i < s->n; i++)
        add_multiple(s->y + i * s->outputs, -1, s->base, s->outputs);
}

// Numbered as they first occur. NULL if there is only one, which cannot be left out.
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

// Cuts the time into parts of about as many rows each, but never within one time. NULL likewise.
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

Sample sample_new(const Merged *merged) {
    const Data *rows = &merged->rows;
    const size_t outputs = score_count(rows->classes);
    Sample s = {.n = rows->n,
                .classes = rows->classes,
                .outputs = outputs,
                .knots = knots_new(rows->x, rows->n, rows->p),
                .base = NEW(double, outputs),
                .unit = 1,
                .weight = COPY(double, merged->full_weight, rows->n),
                .search_weight = COPY(double, rows->weight, rows->n),
                .recurs = COPY(bool, merged->recurs, rows->n),
                .repeats = COPY(Repeat, merged->repeats, merged->repeat_count),
                .repeat_count = merged->repeat_count,
                .period = stretches_of(rows, FOLDS)};
    s.group = s.period ? NULL : groups_of(rows); // where there are both, time decides
    s.cluster = s.group ? COPY(size_t, s.group, s.n) : stretches_of(rows, STRETCHES);
    s.places = knots_places(&s.knots, rows->x, rows->n);
    (rows->classes ? take_shares : take_values)(&s, merged);
    return s;
}

static void store_groups(Archive *file, Sample *s) {
    bool is_grouped = s->group != NULL;
    store_optional_flag(file, "grouped", &is_grouped);
    if (!is_grouped)
        return;
    if (file->is_loading)
        s->group = NEW(size_t, s->n);
    for (size_t i = 0; i < s->n; i++)
        store_count(file, "group", s->group + i);
}

void sample_store(Archive *file, Sample *s, size_t p, size_t classes) {
    s->classes = classes;
    s->outputs = score_count(classes);
    knots_store(file, &s->knots, p);
    store_count(file, "rows", &s->n);
    archive_check(file, s->n > 0, "rows");
    store_numbers(file, "places", &s->places, s->n, p);
    store_numbers(file, "targets", &s->y, s->n, s->outputs);
    store_numbers(file, "base", &s->base, 1, s->outputs);
    store_number(file, "unit", &s->unit);
    store_numbers(file, "weights", &s->weight, 1, s->n);
    archive_check(file, smallest(s->weight, s->n) > 0, "weights");
    if (file->version >= 3) {
        store_groups(file, s);
        ranges_store(file, &s->ranges, p);
    }
}

void sample_free(Sample *sample) {
    knots_free(&sample->knots);
    FREE(sample->ranges);
    FREE(sample->places);
    FREE(sample->y);
    FREE(sample->base);
    FREE(sample->weight);
    FREE(sample->search_weight);
    FREE(sample->shares);
    FREE(sample->one_y);
    FREE(sample->recurs);
    FREE(sample->repeats);
    FREE(sample->group);
    FREE(sample->period);
    FREE(sample->cluster);
}

double *sample_features(const Sample *s, const size_t *rows, size_t count) {
    double *places = gather(s->places, s->knots.p, rows, count);
    double *x = warp(&s->knots, s->knots.at, places, count);
    FREE(places);
    return x;
}

Sample sample_part(const Sample *s, const size_t *rows, size_t count) {
    double *x = sample_features(s, rows, count);
    Range *ranges = s->ranges ? ranges_new(x, count, s->knots.p) : NULL;
    FREE(x);
    return (Sample){.n = count,
                    .ranges = ranges,
                    .classes = s->classes,
                    .outputs = s->outputs,
                    .knots = s->knots,
                    .places = gather(s->places, s->knots.p, rows, count),
                    .y = gather(s->y, s->outputs, rows, count),
                    .weight = gather(s->weight, 1, rows, count),
                    .group = s->group ? gather_counts(s->group, rows, count) : NULL};
}

void sample_part_free(Sample *part) {
    FREE(part->ranges);
    FREE(part->places);
    FREE(part->y);
    FREE(part->weight);
    FREE(part->group);
}
