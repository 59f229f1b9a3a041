#include "model/auto/few_rows.h"

#include "base/memory.h"
#include "gp/auto/merging.h"
#include "model/auto/weighing.h"
#include "numeric/array.h"

// The features, and then the target.
static double key_of(const Data *data, size_t row, size_t key) {
    return key < data->p ? data->x[row * data->p + key] : data->y[row];
}

// Each sort keeps the order of ties, so the last one decides first.
static size_t *lexicographic_order(const Data *data) {
    size_t *order = first_numbers(data->n);
    double *keys = NEW(double, data->n);
    for (size_t key = data->p + 1; key-- > 0;) {
        for (size_t k = 0; k < data->n; k++)
            keys[k] = key_of(data, order[k], key);
        size_t *sorted = sort_order(keys, data->n), *before = order;
        order = gather_counts(before, sorted, data->n);
        FREE(sorted);
        FREE(before);
    }
    FREE(keys);
    return order;
}

static bool are_equal(const Data *data, size_t a, size_t b) {
    for (size_t key = 0; key <= data->p; key++)
        if (key_of(data, a, key) != key_of(data, b, key))
            return false;
    return true;
}

// Lists the first of each run of equal rows, or if they are not to be merged, every row.
static size_t list_rows(const Data *data, const size_t *order, bool merges, size_t *listed,
                        size_t *place) {
    size_t count = 0;
    for (size_t k = 0; k < data->n; k++) {
        if (count == 0 || !merges || !are_equal(data, listed[count - 1], order[k]))
            listed[count++] = order[k];
        place[order[k]] = count - 1;
    }
    return count;
}

Data as_weighted_set(const Data *data, size_t **place) {
    *place = NULL;
    if (data->n >= (size_t)FEWEST_ROWS * COPIES_A_TRIAL || data->are_counts || data->group ||
        data->time)
        return (Data){0};
    size_t *order = lexicographic_order(data), *listed = NEW(size_t, data->n);
    *place = NEW(size_t, data->n);
    const size_t distinct = list_rows(data, order, true, listed, *place);
    Data set = {0};
    if (distinct < FEWEST_ROWS) {
        const bool merges = data->n <= distinct * COPIES_A_TRIAL;
        set = data_subset(data, listed, list_rows(data, order, merges, listed, *place));
        scale_by(set.weight, 0, set.n);
        for (size_t i = 0; i < data->n; i++)
            set.weight[(*place)[i]] += data->weight[i];
    }
    FREE(listed);
    FREE(order);
    return set;
}
