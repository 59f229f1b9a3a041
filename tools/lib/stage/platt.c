#include "stage/platt.h"

#include "base/memory.h"
#include "frame/labels.h"
#include "frame/prediction_columns.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "frame/schema.h"
#include "model/matrix_scaling.h"
#include "model/platt.h"
#include "numeric/array.h"
#include "stage/held_out.h"
#include "table/cells.h"

typedef struct {
    Platt sigmoid; // for two classes
    Names names;   // with the rest, for more
    bool reads_scores;
    MatrixScaling scaling;
} Calibrator;

static Source source_for(const Table *table, const PlattSettings *settings) {
    if (settings->is_in_sample)
        return IN_SAMPLE;
    if (table_find(table, ".cv"))
        return OUT_OF_FOLD;
    if (!has_calib_rows(table))
        fail_with(HOLD_SCORES_OUT,
                  "no held-out scores, and in-sample ones give over-confident probabilities");
    return ON_CALIB_ROWS;
}

// A score must have its threshold at 0, which a regression on two values lacks. So its predictions
// become their log odds.
static void make_scores(const Platt *sigmoid, Table *table) {
    Column *columns[] = {table_find(table, ".pred"), table_find(table, ".cv")};
    for (size_t c = 0; c < LENGTH(columns) && columns[c]; c++) {
        double *scores = filled(table->rows, NAN), f = 0;
        for (size_t i = 0; i < table->rows; i++)
            if (cell_number(columns[c], i, &f))
                scores[i] = platt_log_odds(sigmoid, f);
        column_adopt_numbers(columns[c], scores);
    }
    drop_roles(table, NULL, "sd");
    drop_roles(table, NULL, "cv_sd");
    put_task(table, NULL, TASK_BY_TARGET);
}

static Status apply_sigmoid(const Platt *sigmoid, Table *table) {
    if (predicted_kind(table, TASK_CLASS) == PREDICTS_MANY_CLASSES)
        fail("the table's predictions are of many classes, but this model calibrates only two");
    double *f = column_numbers(pred_column(table), NULL, table->rows, "every row needs a score");
    for (size_t i = 0; i < table->rows; i++)
        f[i] = platt_probability(sigmoid, f[i]);
    drop_decisions(table);
    table_drop(table, ".class");
    table_drop(table, ".cv_class");
    table_drop(table, ".cv_prob");
    if (declared_task(table, NULL) != TASK_BY_TARGET)
        make_scores(sigmoid, table);
    table_adopt_numbers(table, ".prob", f);
    return SUCCESS;
}

// If the held-out rows are calib rows, only their first half is kept.
static Data rows_to_fit(HeldOut *held, const size_t *class_of_row, size_t classes, Report *report) {
    size_t *class = gather_counts(class_of_row, held->rows, held->count);
    keep_first_half(held, class, classes);
    FREE(class);
    report_count(report, "rows", held->count);
    return (Data){.n = held->count, .weight = COPY(double, held->weight, held->count)};
}

static Status fit_sigmoid(Platt *sigmoid, Table *table, HeldOut *held, Report *report) {
    Classes classes = fitted_classes(table);
    require_two_classes(table, &classes);
    Data data = rows_to_fit(held, classes.actual, 2, report);
    data.x = held_out_predictions(table, held, "a fitted row needs a score");
    data.y = signs_of_rows(classes.actual, held->rows, data.n);
    if (fabs(sum(data.y, data.n)) == (double)data.n)
        fail("column '.y' has only one class in the rows to fit; two are needed");
    const Status status = platt_fit(&data, sigmoid);
    data_free(&data);
    if (!status.failed && sigmoid->a > 0)
        warn("the score ranks backwards: higher scores go with the negative class");
    report_number(report, "A", sigmoid->a);
    report_number(report, "B", sigmoid->b - sigmoid->a * sigmoid->center);
    report_text(report, "positive", classes.names[1]);
    classes_free(&classes);
    return status.failed ? status : apply_sigmoid(sigmoid, table);
}

// The learner's probabilities, or those that its scores suggest.
static double *uncalibrated(const Calibrator *calibrator, const Table *table, Source source,
                            const size_t *rows, size_t count) {
    const Names *names = &calibrator->names;
    if (!calibrator->reads_scores)
        return require_class_probabilities(
            table, source == OUT_OF_FOLD ? "cv_prob=" : "prob=", names, rows, count);
    double *scores = require_class_scores(
        table, source == OUT_OF_FOLD ? "cv_score=" : "score=", names, rows, count);
    for (size_t k = 0; k < count; k++)
        softmax(scores + k * names->classes, names->classes);
    return scores;
}

static Prediction calibrated(const Calibrator *calibrator, const Table *table, Source source,
                             const size_t *rows, size_t count) {
    double *before = uncalibrated(calibrator, table, source, rows, count);
    double *after = matrix_scaling_apply(&calibrator->scaling, before, count);
    const Prediction prediction =
        prediction_of_probabilities(after, count, calibrator->names.classes);
    FREE(before);
    FREE(after);
    return prediction;
}

// `held` is optional. Its out-of-fold columns are calibrated too, for conformal.
static Status apply_scaling(const Calibrator *calibrator, Table *table, const HeldOut *held) {
    Prediction prediction = calibrated(calibrator, table, IN_SAMPLE, NULL, table->rows), cv = {0};
    if (held && held->source == OUT_OF_FOLD) {
        Prediction part = calibrated(calibrator, table, OUT_OF_FOLD, held->rows, held->count);
        prediction_place(&part, held->rows, held->count, &cv, table->rows);
        prediction_free(&part);
    }
    const Status status = put_prediction(table, NULL, &prediction, &cv, &calibrator->names);
    prediction_free(&prediction);
    prediction_free(&cv);
    return status;
}

static Status fit_scaling(Calibrator *calibrator, Table *table, HeldOut *held, Report *report) {
    Names *names = &calibrator->names;
    calibrator->reads_scores = !has_role(table, NULL, "prob=");
    *names = labels_in_roles(table, calibrator->reads_scores ? "score=" : "prob=");
    if (names->classes < 3)
        fail_with(RUN_A_LEARNER_FIRST,
                  "column '.class' has no '.prob=LABEL' or '.score=LABEL' for each class");
    size_t *class_of_row = class_numbers(table, names, held->rows, held->count);
    for (const size_t *i = held->rows; i < held->rows + held->count; i++)
        if (class_of_row[*i] == ABSENT)
            fail_at_cell_with(STRATIFY_THE_SPLIT, target_column(table), *i,
                              "is not one of the learner's classes");
    Data data = rows_to_fit(held, class_of_row, names->classes, report);
    data.p = data.classes = names->classes;
    data.x = uncalibrated(calibrator, table, held->source, held->rows, held->count);
    data.y = NEW(double, data.n);
    for (size_t k = 0; k < data.n; k++)
        data.y[k] = (double)class_of_row[held->rows[k]];
    calibrator->scaling = matrix_scaling_fit(&data);
    data_free(&data);
    FREE(class_of_row);
    report_count(report, "classes", names->classes);
    report_number(report, "temperature", 1 / calibrator->scaling.sharpness);
    return apply_scaling(calibrator, table, held);
}

static Status fit(Stage *stage, const void *given, Table *table, Report *report) {
    const PlattSettings *settings = given;
    Calibrator *calibrator = stage->state;
    pred_column(table); // or fails, before any other complaint
    HeldOut held = held_out_rows(table, source_for(table, settings), settings->weight);
    const Status status = predicted_kind(table, TASK_CLASS) == PREDICTS_MANY_CLASSES
                              ? fit_scaling(calibrator, table, &held, report)
                              : fit_sigmoid(&calibrator->sigmoid, table, &held, report);
    put_halves(table, &held);
    if (table->labels.is_recoded)
        stage->recoding = recoding_of(table);
    held_out_free(&held);
    return status;
}

static Status apply(const Stage *stage, Table *batch, void *tally) {
    (void)tally;
    const Calibrator *calibrator = stage->state;
    return calibrator->names.classes > 0 ? apply_scaling(calibrator, batch, NULL)
                                         : apply_sigmoid(&calibrator->sigmoid, batch);
}

static void store_scaling(Archive *file, Calibrator *calibrator) {
    MatrixScaling *scaling = &calibrator->scaling;
    store_labels(file, &calibrator->names);
    const size_t classes = scaling->classes = calibrator->names.classes;
    archive_check(file, classes > 2, "classes");
    store_flag(file, "reads-scores", &calibrator->reads_scores);
    store_number(file, "floor", &scaling->floor);
    archive_check(file, scaling->floor > 0, "floor");
    store_number(file, "sharpness", &scaling->sharpness);
    store_numbers(file, "correction", &scaling->correction, classes, classes + 1);
}

static void store(Archive *file, Stage *stage) {
    Calibrator *calibrator = stage->state;
    bool has_many = calibrator->names.classes > 0;
    store_optional_flag(file, "many-classes", &has_many);
    if (has_many)
        store_scaling(file, calibrator);
    else
        platt_store(file, &calibrator->sigmoid);
    bool recodes = stage->recoding.positive != NULL;
    store_optional_flag(file, "recodes", &recodes);
    if (recodes)
        recoding_store(file, &stage->recoding);
}

static void release(Stage *stage) {
    Calibrator *calibrator = stage->state;
    names_free(&calibrator->names);
    matrix_scaling_free(&calibrator->scaling);
}

static const StageMethods METHODS = {.part = CALIBRATES,
                                     .size = sizeof(Calibrator),
                                     .fit = fit,
                                     .apply = apply,
                                     .store = store,
                                     .release = release};

static const Option OPTIONS[] = {
    {"--in-sample", NULL,
     "fit on the train rows' own .pred, which gives over-confident probabilities",
     .into = FIELD(PlattSettings, is_in_sample)},
    {"--weight", "NAME", "count each row as many times as this column says (default .fit_weight)",
     .into = FIELD(PlattSettings, weight)},
    {0}};

const StageType PLATT = {.tool = "platt",
                         .methods = &METHODS,
                         .settings_size = sizeof(PlattSettings),
                         .options = {{OPTIONS, 0}},
                         .report_help = "write A, B and the positive label, as name and value"};
