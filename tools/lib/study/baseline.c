#include "study/baseline.h"

#include "base/memory.h"
#include "cli/words.h"
#include "frame/predicted.h"
#include "frame/prediction_columns.h"
#include "frame/rows.h"
#include "frame/weights.h"
#include "numeric/array.h"
#include "study/files.h"
#include "table/cells.h"

#include <math.h>

typedef struct {
    size_t count, *rows;
    double *weight;
} Weighed;

static Weighed weighed_train_rows(const Table *split) {
    Weighed train = {0};
    train.rows = labeled_rows(split, SET_TRAIN, &train.count);
    train.weight =
        weigh_rows(split, sole_column(split, option_names("--weight")), train.rows, &train.count);
    return train;
}

static void weighed_free(const Weighed *train) {
    FREE(train->rows);
    FREE(train->weight);
}

static void save(const Table *split, Prediction prediction, const Levels *classes,
                 const char *path) {
    Table *table = table_view(split, NULL, split->rows);
    put_prediction(table, NULL, &prediction, &(Prediction){0},
                   &(Names){.classes = classes->count, .labels = classes->names});
    prediction_free(&prediction);
    table_save(table, path);
    table_free(table);
}

static void save_shares(const Table *split, const char *path) {
    const Weighed train = weighed_train_rows(split);
    Levels classes = column_levels(target_column(split), train.rows, train.count);
    const size_t n = split->rows, width = score_count(classes.count);
    double *shares = NEW(double, classes.count), *values = NEW(double, n *width);
    for (size_t k = 0; k < train.count; k++)
        shares[classes.code[k]] += train.weight[k];
    scale_by(shares, 1 / sum(train.weight, train.count), classes.count);
    for (size_t k = 0; k < n * width; k++)
        values[k] = width > 1 ? shares[k % width] : log(shares[1] / shares[0]);
    save(split,
         width > 1 ? prediction_of_probabilities(values, n, width)
                   : prediction_of_scores(values, n, true),
         &classes, path);
    FREE(shares);
    FREE(values);
    levels_free(&classes);
    weighed_free(&train);
}

static double weighted_median(const double *values, const double *weight, size_t count) {
    size_t *order = sort_order(values, count), k = 0;
    for (double rest = sum(weight, count) / 2; k + 1 < count && rest > weight[order[k]]; k++)
        rest -= weight[order[k]];
    const double median = values[order[k]];
    FREE(order);
    return median;
}

typedef double Centre(const double *values, const double *weight, size_t count);

static void save_centre(const Table *split, Centre *centre, const char *path) {
    const Weighed train = weighed_train_rows(split);
    double *y = column_numbers(split, target_column(split), train.rows, train.count,
                               "regression needs numbers");
    save(split, (Prediction){.pred = filled(split->rows, centre(y, train.weight, train.count))},
         &(Levels){0}, path);
    FREE(y);
    weighed_free(&train);
}

void save_baseline(const Table *split, int kind, const char *path) {
    if (kind == PREDICTS_VALUES)
        save_centre(split, weighted_mean, path);
    else
        save_shares(split, path);
}

void save_median(const Table *split, const char *path) {
    save_centre(split, weighted_median, path);
}
