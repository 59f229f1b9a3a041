#include "gp/sample.h"

#include "base/memory.h"
#include "numeric/bulk.h"
#include "numeric/copies.h"
#include "numeric/random.h"

#include <string.h>

enum {
    MOST_COPIES = 10,  // that count towards a row's weight, so that no one row rules the search
    NATURAL_COPIES = 4 // of the average row, in a table of codes and counts
};

static const double LIGHTEST = 1e-100; // weight, against the heaviest
static const double WILD_SHARE = 0.01; // of the rows; more far targets than that are no accident

static double *merged_weights(const Data *data, const size_t *original) {
    const double heaviest = data->weight[argmax(data->weight, data->n)];
    double *weight = NEW(double, data->n), *copies = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++) {
        weight[original[i]] += fmax(data->weight[i] / heaviest, LIGHTEST);
        copies[original[i]]++;
    }
    for (size_t i = 0; i < data->n; i++)
        weight[i] /= fmax(copies[i] / MOST_COPIES, 1);
    free(copies);
    return weight;
}

// The rows that are their own originals, shuffled.
static Data merge_copies(const Data *data, const size_t *original, size_t seed) {
    Data merged = *data;
    merged.weight = merged_weights(data, original);
    size_t *kept = NEW(size_t, data->n), count = 0;
    for (size_t i = 0; i < data->n; i++)
        if (original[i] == i)
            kept[count++] = i;
    Random *random = random_new(seed);
    size_t *rows = random_permutation(random, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = kept[rows[i]];
    const Data distinct = data_subset(&merged, rows, count);
    scale_by(distinct.weight, (double)count / sum(distinct.weight, count), count);
    random_free(random);
    free(rows);
    free(kept);
    free(merged.weight);
    return distinct;
}

// Whether every feature has whole numbers, or few values.
static bool is_discrete(const Data *data, const Knots *knots) {
    for (size_t d = 0; d < data->p; d++)
        for (size_t i = 0; i < data->n && ramps_of(knots, d) == MOST_RAMPS; i++)
            if (data->x[i * data->p + d] != round(data->x[i * data->p + d]))
                return false;
    return true;
}

// Moves a few far values in to the nearest of the rest, and returns how many.
static size_t tame(double *y, size_t n) {
    const Bulk bulk = bulk_of(y, n, 1);
    double low = INFINITY, high = -INFINITY;
    size_t far = 0;
    for (size_t i = 0; i < n; i++)
        if (bulk_holds(&bulk, y[i])) {
            low = fmin(low, y[i]);
            high = fmax(high, y[i]);
        } else {
            far++;
        }
    if ((double)far > 2 + WILD_SHARE * (double)n)
        return 0;
    for (size_t i = 0; i < n; i++)
        y[i] = fmin(fmax(y[i], low), high);
    return far;
}

static void take_values(Sample *s, const Data *data) {
    memcpy(s->y, data->y, s->n * sizeof *s->y);
    s->tamed = tame(s->y, s->n);
    const double sd = moments(s->y, s->n, 1).sd;
    s->unit = sd > 0 ? sd : 1;
    *s->base = sd > 0 ? weighted_mean(s->y, s->weight, s->n) : *s->y;
    for (size_t i = 0; i < s->n; i++)
        s->y[i] = (s->y[i] - *s->base) / s->unit;
}

static void take_labels(Sample *s, const Data *data) {
    s->labels = NEW(size_t, s->n);
    for (size_t i = 0; i < s->n; i++) {
        s->labels[i] = s->classes > 2 ? (size_t)data->y[i] : data->y[i] > 0;
        for (size_t c = 0; c < s->outputs; c++) {
            s->y[i * s->outputs + c] = s->labels[i] == (s->classes > 2 ? c : 1);
            s->base[c] += s->y[i * s->outputs + c] * s->weight[i] / (double)s->n;
        }
    }
    for (size_t i = 0; i < s->n; i++)
        add_multiple(s->y + i * s->outputs, -1, s->base, s->outputs);
}

static Sample sample_of(const Data *data, const size_t *original, size_t seed) {
    Data rows = merge_copies(data, original, seed);
    const size_t outputs = score_count(rows.classes);
    Sample s = {.n = rows.n,
                .classes = rows.classes,
                .outputs = outputs,
                .knots = knots_new(rows.x, rows.n, rows.p),
                .y = NEW(double, rows.n *outputs),
                .base = NEW(double, outputs),
                .unit = 1,
                .weight = COPY(double, rows.weight, rows.n)};
    s.places = knots_places(&s.knots, rows.x, rows.n);
    (rows.classes ? take_labels : take_values)(&s, &rows);
    data_free(&rows);
    return s;
}

// A row that is left out is predicted by its copy, which would pass for a lack of noise. But where
// a few rows of codes and counts recur, new rows will be copies too, and all are kept.
Sample sample_new(const Data *data, size_t seed) {
    size_t *original = originals_of(data);
    Sample sample = sample_of(data, original, seed);
    if (NATURAL_COPIES * sample.n <= data->n && is_discrete(data, &sample.knots)) {
        size_t *itself = first_numbers(data->n);
        sample_free(&sample);
        sample = sample_of(data, itself, seed);
        free(itself);
    }
    free(original);
    return sample;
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
}

void sample_free(Sample *sample) {
    knots_free(&sample->knots);
    free(sample->places);
    free(sample->y);
    free(sample->base);
    free(sample->weight);
    free(sample->labels);
}
