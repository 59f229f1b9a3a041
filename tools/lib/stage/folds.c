#include "stage/folds.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "numeric/whole.h"
#include "select/partition.h"
#include "stage/pooled_levels.h"
#include "table/cells.h"

enum { DEFAULT_FOLDS = 5 };

static Folds given_folds(const Training *training, const Table *table, const Column *column) {
    const size_t n = training->data.n;
    double *fold = column_numbers(table, column, training->rows, n, "every train row needs a fold");
    for (size_t i = 0; i < n; i++)
        if (fold[i] < 1 || fold[i] > INT32_MAX || fold[i] != floor(fold[i]))
            fail_at_cell(table, column, training->rows[i], "is not a fold number, from 1");
    free(fold);
    Levels levels = pooled_levels(&training->data, column, training->rows, n);
    texts_free(levels.names, levels.count);
    return (Folds){.count = levels.count, .of_row = levels.code};
}

// Every rank draws the folds of all rows, so that they do not depend on the number of ranks.
static Folds drawn_folds(const Training *training, size_t count, size_t seed) {
    const Data *data = &training->data;
    const size_t total = training->total_rows;
    if (count > total)
        fail_with(USE_FEWER_FOLDS, "%zu folds need as many train rows, and there are %zu", count,
                  total);
    size_t *stratum = NULL;
    if (training->label_count > 0) {
        double *y = whole_values(data, data->y, data->n);
        stratum = NEW(size_t, total);
        for (size_t i = 0; i < total; i++)
            stratum[i] = (size_t)fmax(y[i], 0);
        free(y);
    }
    Random *random = random_new(seed);
    size_t *all = partition_folds(random, stratum, training->label_count, NULL, total, count);
    const Folds folds = {.count = count,
                         .of_row = COPY(size_t, all + whole_offset(data, data->n), data->n)};
    random_free(random);
    free(all);
    free(stratum);
    return folds;
}

// No classifier can be fitted to what is left when one fold holds the whole of one of two classes.
static void check_fold_classes(const Data *data, const Folds *folds) {
    double *held = NEW(double, 2 * folds->count);
    for (size_t i = 0; i < data->n; i++)
        held[(data->y[i] > 0) * folds->count + folds->of_row[i]]++;
    whole_sums(data, held, 2 * folds->count);
    for (const double *in = held; in < held + 2 * folds->count; in += folds->count)
        if (in[argmax(in, folds->count)] == sum(in, folds->count))
            fail("fold %zu holds every train row of one class, which leaves only one class to fit; "
                 "cross-validation needs more rows of it",
                 argmax(in, folds->count) + 1);
    free(held);
}

static Folds single_rows(const Training *training, const Column *column) {
    if (training->data.n < 3)
        fail("leaving one out needs three train rows, and there are %zu", training->data.n);
    if (column)
        warn("each row is left out alone, so column '.fold' and any groups in it are not used");
    return (Folds){.count = 1, .of_row = NEW(size_t, training->data.n)};
}

static void check_fold_counts(const Data *data, const Folds *folds) {
    double *held = NEW(double, folds->count);
    for (size_t i = 0; i < data->n; i++)
        held[folds->of_row[i]] += data->y[i] > 0;
    whole_sums(data, held, folds->count);
    const size_t fullest = argmax(held, folds->count);
    if (held[fullest] == sum(held, folds->count))
        fail("fold %zu holds every count above 0, which leaves no rate to fit; cross-validation "
             "needs more of them",
             fullest + 1);
    free(held);
}

Folds training_folds(const Training *training, const Table *table, size_t wanted, size_t seed) {
    const Column *column = table_find(table, ".fold");
    if (wanted == LEAVE_ONE_OUT)
        return single_rows(training, column);
    const Folds folds =
        column ? given_folds(training, table, column)
               : drawn_folds(training, wanted == SIZE_MAX ? DEFAULT_FOLDS : wanted, seed);
    if (folds.count < 2)
        fail("column '.fold' has only one fold in the train rows; two are needed");
    if (wanted != SIZE_MAX && wanted != folds.count)
        warn("using the %zu folds of column '.fold', not the %zu asked for", folds.count, wanted);
    if (training->label_count == 2)
        check_fold_classes(&training->data, &folds);
    if (training->data.are_counts)
        check_fold_counts(&training->data, &folds);
    return folds;
}
