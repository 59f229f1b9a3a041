#include "study/phases/baseline.h"

#include "base/memory.h"
#include "frame/prediction_columns.h"
#include "frame/rows.h"
#include "frame/weights.h"
#include "numeric/array.h"
#include "study/checks/columns.h"
#include "study/run/files.h"
#include "table/cells.h"

typedef struct {
    size_t count, *rows;
    double *weight;
} TrainRows;

static void put_and_free(Table *table, Prediction prediction, const Names *names) {
    put_prediction(table, NULL, &prediction, &(Prediction){0}, names);
    prediction_free(&prediction);
}

// Two classes have one score, the log odds of the second.
static void put_shares(Table *table, const TrainRows *train, const Levels *classes) {
    const size_t n = table->rows, width = score_count(classes->count);
    double *shares = NEW(double, classes->count), *values = NEW(double, n *width);
    for (size_t k = 0; k < train->count; k++)
        shares[classes->code[k]] += train->weight[k];
    scale_by(shares, 1 / sum(train->weight, train->count), classes->count);
    for (size_t k = 0; k < n * width; k++)
        values[k] = width > 1 ? shares[k % width] : log(shares[1] / shares[0]);
    put_and_free(table,
                 width > 1 ? prediction_of_probabilities(values, n, width)
                           : prediction_of_scores(values, n, true),
                 &(Names){.classes = classes->count, .labels = classes->names});
    FREE(shares);
    FREE(values);
}

// A rate counts by its exposure, which makes the mean rate the total over the total exposure.
static void put_centre(Table *table, const TrainRows *train, Baseline baseline,
                       const Column *exposure) {
    double *pred =
        exposure ? column_numbers(exposure, NULL, table->rows, "") : filled(table->rows, 1);
    double *rate =
        column_numbers(target_column(table), train->rows, train->count, "regression needs numbers");
    double *weight = COPY(double, train->weight, train->count);
    for (size_t k = 0; k < train->count; k++) {
        rate[k] /= pred[train->rows[k]];
        weight[k] *= pred[train->rows[k]];
    }
    const double centre = baseline == TARGET_MEDIAN
                              ? weighted_quantile(rate, weight, train->count, 0.5)
                              : weighted_mean(rate, weight, train->count);
    scale_by(pred, centre, table->rows);
    put_and_free(table, (Prediction){.pred = pred}, &(Names){0});
    FREE(weight);
    FREE(rate);
}

void save_baseline(Baseline baseline, const Table *split, const StudySettings *settings,
                   const char *path) {
    TrainRows train = {0};
    train.rows = labeled_rows(split, SET_TRAIN, &train.count);
    train.weight =
        weigh_rows(option_column(split, "--weight", settings->weight), train.rows, &train.count);
    Table *table = table_view(split, NULL, split->rows);
    Levels classes = {0};
    if (baseline == CLASS_SHARES) {
        classes = column_levels(target_column(split), train.rows, train.count);
        put_shares(table, &train, &classes);
    } else {
        put_centre(table, &train, baseline, option_column(split, "--exposure", settings->exposure));
    }
    table_save(table, path);
    table_free(table);
    levels_free(&classes);
    FREE(train.rows);
    FREE(train.weight);
}
