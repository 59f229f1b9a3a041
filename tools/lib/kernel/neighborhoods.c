#include "kernel/neighborhoods.h"

#include "base/memory.h"
#include "numeric/array.h"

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
static size_t widest_feature(const Tree *tree, const size_t *rows, size_t count) {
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
    return widest;
}

static void divide(const Tree *tree, size_t first, size_t last) { // NOLINT(misc-no-recursion)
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
    divide(tree, first, (first + last) / 2);
    divide(tree, (first + last) / 2, last);
}

size_t *neighborhood_order(const Data *data, const double *metric, size_t groups) {
    const Tree tree = {
        .data = data, .metric = metric, .groups = groups, .order = first_numbers(data->n)};
    divide(&tree, 0, groups);
    return tree.order;
}
