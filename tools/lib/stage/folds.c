#include "stage/folds.h"

#include "base/memory.h"
#include "base/text.h"
#include "data/allreduce.h"
#include "frame/dependence.h"
#include "numeric/array.h"
#include "select/partition.h"
#include "table/cells.h"

// Every rank's codes, or NULL if there are none.
static size_t *global_codes(const Data *data, const size_t *codes) {
    if (!codes)
        return NULL;
    double *own = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        own[i] = (double)codes[i];
    const size_t total = global_count(data, data->n);
    double *values = global_values(data, own, data->n);
    size_t *all = NEW(size_t, total);
    for (size_t i = 0; i < total; i++)
        all[i] = (size_t)values[i];
    FREE(values);
    FREE(own);
    return all;
}

static void check_groups_are_whole(const Training *training, const Column *column,
                                   const Folds *folds) {
    const Data *data = &training->data;
    const size_t total = training->total_rows, first = global_offset(data, data->n);
    size_t *group = global_codes(data, data->group), *fold = global_codes(data, folds->of_row);
    size_t *fold_of_group = NEW(size_t, total);
    for (size_t i = total; i-- > 0;)
        fold_of_group[group[i]] = fold[i];
    for (size_t i = 0; i < data->n; i++)
        if (fold[first + i] != fold_of_group[group[first + i]])
            fail_at_cell_with(DRAW_THE_FOLDS_AGAIN, column, training->rows[i],
                              "parts the row from others of its '" BY_GROUP "'");
    FREE(fold_of_group);
    FREE(fold);
    FREE(group);
}

static void check_folds_follow_time(const Training *training, const Column *column,
                                    const Folds *folds) {
    const Data *data = &training->data;
    size_t *time = global_codes(data, data->time), *fold = global_codes(data, folds->of_row);
    size_t *start = NEW(size_t, folds->count + 1); // the first time that each fold may have
    for (size_t i = 0; i < training->total_rows; i++)
        start[fold[i] + 1] = max_size(start[fold[i] + 1], time[i] + 1);
    for (size_t i = 0; i < data->n; i++)
        if (data->time[i] < start[folds->of_row[i]])
            fail_at_cell_with(DRAW_THE_FOLDS_AGAIN, column, training->rows[i],
                              "is not in the order of '" BY_TIME "'");
    FREE(start);
    FREE(fold);
    FREE(time);
}

static Folds given_folds(const Training *training, const Column *column) {
    const Data *data = &training->data;
    double *fold = column_numbers(column, training->rows, data->n, "every train row needs a fold");
    for (size_t i = 0; i < data->n; i++)
        if (fold[i] < 1 || fold[i] > INT32_MAX || fold[i] != floor(fold[i]))
            fail_at_cell(column, training->rows[i], "is not a fold number, from 1");
    FREE(fold);
    Levels levels = pooled_levels(data, column, training->rows, data->n);
    texts_free(levels.names, levels.count);
    const Folds folds = {.count = levels.count, .of_row = levels.code};
    if (folds.count < 2)
        fail("column '.fold' has only one fold in the train rows; two are needed");
    if (data->time)
        check_folds_follow_time(training, column, &folds);
    else if (data->group)
        check_groups_are_whole(training, column, &folds);
    return folds;
}

static size_t *global_classes(const Training *training) {
    const Data *data = &training->data;
    if (training->label_count == 0)
        return NULL;
    size_t *own = NEW(size_t, data->n);
    for (size_t i = 0; i < data->n; i++)
        own[i] = (size_t)fmax(data->y[i], 0);
    size_t *all = global_codes(data, own);
    FREE(own);
    return all;
}

// Every rank draws the folds of all rows, so that they do not depend on the number of ranks.
static Folds drawn_folds(const Training *training, size_t count, size_t seed) {
    const Data *data = &training->data;
    size_t *class = global_classes(training), *group = global_codes(data, data->group);
    size_t *time = global_codes(data, data->time);
    const RowStructure rows = {training->total_rows, training->label_count, class, group, time};
    if (count > count_units(&rows))
        fail_with(USE_FEWER_FOLDS, "%zu folds need as many train %s, and there are %zu", count,
                  time    ? "times"
                  : group ? "groups"
                          : "rows",
                  count_units(&rows));
    size_t *all = partition_rows(&rows, count, seed);
    const Folds folds = {.count = count,
                         .of_row = COPY(size_t, all + global_offset(data, data->n), data->n)};
    FREE(all);
    FREE(time);
    FREE(group);
    FREE(class);
    return folds;
}

static Folds one_at_a_time(const Data *data, const Column *column) {
    if (data->n < 3)
        fail("leaving one out needs three train rows, and there are %zu", data->n);
    if (data->group && count_codes(data->group, data->n) < 2)
        fail("leaving a group out needs two groups of train rows, and there is one");
    if (column && !data->group)
        warn("each row is left out alone, so column '.fold' is not used");
    return (Folds){.count = 1, .of_row = NEW(size_t, data->n)};
}

// A fit needs rows on both sides of 0 for two classes, and above it for counts. This gives the
// number in each fold that lie on one side.
static double *rows_on_side(const Data *data, const Folds *folds, bool is_above) {
    double *held = NEW(double, folds->count);
    for (size_t i = 0; i < data->n; i++)
        held[folds->of_row[i]] += (data->y[i] > 0) == is_above;
    global_sums(data, held, folds->count);
    return held;
}

// The first fold joins those after it until it has rows on that side.
static void extend_first_fold(const Data *data, const double *held, Folds *folds) {
    size_t joined = 0;
    while (joined + 2 < folds->count && held[joined] == 0)
        joined++;
    for (size_t i = 0; i < data->n; i++)
        folds->of_row[i] -= min_size(folds->of_row[i], joined);
    folds->count -= joined;
}

static void require_side(const Data *data, Folds *folds, bool is_above) {
    double *held = rows_on_side(data, folds, is_above);
    const size_t fullest = argmax(held, folds->count);
    const bool is_lacking = held[fullest] == sum(held, folds->count) &&
                            (!folds->look_forward || fullest + 1 == folds->count);
    if (is_lacking && data->are_counts)
        fail("fold %zu holds every %s above 0, which leaves no rate to fit; cross-validation "
             "needs more of them",
             fullest + 1, data->power > 0 ? "amount" : "count");
    if (is_lacking)
        fail("fold %zu holds every train row of one class, which leaves only one class to fit; "
             "cross-validation needs more rows of it",
             fullest + 1);
    if (folds->look_forward)
        extend_first_fold(data, held, folds);
    FREE(held);
}

Folds training_folds(const Training *training, const Table *table, size_t wanted, size_t seed) {
    const Data *data = &training->data;
    const Column *column = table_find(table, ".fold");
    if (wanted == LEAVE_ONE_OUT && !data->time)
        return one_at_a_time(data, column);
    if (wanted == LEAVE_ONE_OUT) {
        warn("a row in time cannot be predicted from later ones, so whole folds are left out");
        wanted = SIZE_MAX;
    }
    Folds folds = column ? given_folds(training, column)
                         : drawn_folds(training, wanted == SIZE_MAX ? DEFAULT_FOLDS : wanted, seed);
    folds.look_forward = data->time != NULL;
    if (wanted != SIZE_MAX && wanted != folds.count)
        warn("using the %zu folds of column '.fold', not the %zu asked for", folds.count, wanted);
    if (training->label_count == 2)
        require_side(data, &folds, false);
    if (training->label_count == 2 || data->are_counts)
        require_side(data, &folds, true);
    return folds;
}
