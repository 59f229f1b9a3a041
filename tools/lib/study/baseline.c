#include "study/baseline.h"

#include "base/memory.h"
#include "frame/predicted.h"
#include "frame/prediction_columns.h"
#include "frame/rows.h"
#include "study/files.h"
#include "study/profile.h"
#include "table/cells.h"

#include <math.h>

static Prediction constant_classes(const Levels *levels, size_t train_count, size_t n) {
    const size_t width = score_count(levels->count);
    double *counts = level_counts(levels, train_count), *values = NEW(double, n *width);
    for (size_t k = 0; k < n * width; k++)
        values[k] =
            width > 1 ? counts[k % width] / (double)train_count : log(counts[1] / counts[0]);
    const Prediction prediction = width > 1 ? prediction_of_probabilities(values, n, width)
                                            : prediction_of_scores(values, n, true);
    free(counts);
    free(values);
    return prediction;
}

void save_baseline(const Table *split, int kind, const char *path) {
    size_t count = 0, *rows = labeled_rows(split, SET_TRAIN, &count);
    Levels levels =
        kind == PREDICTS_VALUES ? (Levels){0} : column_levels(target_column(split), rows, count);
    Prediction prediction = kind == PREDICTS_VALUES
                                ? (Prediction){.pred = filled(split->rows, spread_of(split).mean)}
                                : constant_classes(&levels, count, split->rows);
    Table *table = table_view(split, NULL, split->rows);
    put_prediction(table, NULL, &prediction, &(Prediction){0},
                   &(Names){.classes = levels.count, .labels = levels.names});
    prediction_free(&prediction);
    table_save(table, path);
    table_free(table);
    levels_free(&levels);
    free(rows);
}
