#include "kernel/neighborhoods.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"

enum {
    MOST_MEASURED = 2000, // rows of a part, to find its widest feature by
    FEWEST_SHARED = 200,  // rows whose halves are worth a job each
};

typedef struct {
    const Data *data;
    const double *metric;
    size_t groups, *order;
} Tree;

static double *feature_of(const Data *data, const size_t *rows, size_t count, size_t d) {
    double *values = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = data->x[rows[i] * data->p + d];
    return values;
}

// By mean absolute deviation, which a few outliers sway less than they do the variance. For codes
// it is half the share of some pairs that differ.
static size_t widest_feature(const Tree *tree, const size_t *all, size_t total) {
    const size_t count = min_size(total, MOST_MEASURED);
    size_t *rows = NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = all[i * total / count];
    double *width = NEW(double, tree->data->p);
    for (size_t d = 0; d < tree->data->p; d++) {
        double *values = feature_of(tree->data, rows, count, d);
        const double mean = moments(values, count, 1).mean;
        const bool has_codes = levels_of_feature(tree->data, d) > 0;
        for (size_t i = 0; i < count; i++)
            width[d] +=
                tree->metric[d] * (has_codes ? 0.5 * (values[i] != values[(i + count / 2) % count])
                                             : fabs(values[i] - mean));
        FREE(values);
    }
    const size_t widest = argmax(width, tree->data->p);
    FREE(width);
    FREE(rows);
    return widest;
}

// The groups from ends[0] to ends[1], and those from there to ends[2].
typedef struct {
    const Tree *tree;
    size_t ends[3];
} Halves;

static void divide(void *context, size_t half) {
    const Halves *halves = context;
    const Tree *tree = halves->tree;
    const size_t first = halves->ends[half], last = halves->ends[half + 1];
    if (last - first < 2)
        return;
    const size_t start = first * tree->data->n / tree->groups;
    const size_t count = last * tree->data->n / tree->groups - start;
    size_t *rows = COPY(size_t, tree->order + start, count);
    double *values = feature_of(tree->data, rows, count, widest_feature(tree, rows, count));
    size_t *rising = sort_order(values, count);
    for (size_t i = 0; i < count; i++)
        tree->order[start + i] = rows[rising[i]];
    FREE(rows);
    FREE(values);
    FREE(rising);
    parallel_for(divide, &(Halves){tree, {first, (first + last) / 2, last}}, 2,
                 count > FEWEST_SHARED);
}

size_t *neighborhood_order(const Data *data, const double *metric, size_t groups) {
    const Tree tree = {
        .data = data, .metric = metric, .groups = groups, .order = first_numbers(data->n)};
    divide(&(Halves){&tree, {0, groups}}, 0);
    return tree.order;
}
