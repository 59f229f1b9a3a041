#include "stage/learner.h"

#include "base/memory.h"
#include "base/text.h"
#include "data/allreduce.h"
#include "frame/dependence.h"
#include "frame/prediction_columns.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "frame/schema.h"
#include "frame/weights.h"
#include "numeric/array.h"
#include "select/tuning.h"
#include "stage/folds.h"
#include "stage/offset.h"
#include "stage/shift_check.h"

typedef struct {
    char *name; // of its columns, or NULL
    TrainSummary summary;
    Model model;
    int task;             // as put_task takes it
    char *weight;         // the column that weighed its rows, or NULL
    double *class_shares; // if it was fitted to balanced classes
} Learner;

// A fit in progress.
typedef struct {
    const LearnerSettings *given;
    const ModelType *type;
    Training training;
    void *settings;      // the model's: resolved, and then tuned
    Folds folds;         // if it is cross-validated
    Prediction held_out; // for each row of the table, if that is wanted
} Fit;

// What .pred and .prob are for, as it was typed; NULL unless there are two classes.
static char *positive_label(const TrainSummary *summary, const Recoding *recoding) {
    const Names names = train_summary_names(summary);
    if (names.classes != 2)
        return NULL;
    return recoding->positive ? recoding->positive : names.labels[1];
}

static bool writes_held_out(const Fit *fit) {
    return fit->given->folds != SIZE_MAX || fit->type->needs_folds;
}

static void adopt_tuning(Fit *fit, const Tuning *tuning, size_t table_rows, Report *report) {
    const Grid *grid = &fit->given->grid;
    grid_apply(grid, tuning->best, fit->settings);
    grid_review(grid, tuning->scores, tuning->best);
    if (fit->given->grid_file)
        grid_write(grid, tuning->scores, tuning->metric, fit->given->grid_file);
    for (size_t a = 0; a < grid->count; a++)
        report_number(report, grid->axes[a].name, grid_value(grid, tuning->best, a));
    report_number(report, tuning->metric, tuning->scores[tuning->best]);
    if (writes_held_out(fit))
        prediction_place(&tuning->held_out, fit->training.rows, fit->training.data.n,
                         &fit->held_out, table_rows);
    if (fit->training.label_count > 0 && !fit->given->name) { // only blend reads a score's sd
        FREE(fit->held_out.sd);
        fit->held_out.sd = NULL;
    }
}

static bool is_cross_validated(const LearnerSettings *given) {
    return given->folds != SIZE_MAX || given->grid.count > 0 || given->grid_path;
}

static Status fit_model(Fit *fit, const Table *table, Report *report, Model *model) {
    const LearnerSettings *given = fit->given;
    const Data *data = &fit->training.data;
    Status status =
        fit->type->resolve ? fit->type->resolve(fit->settings, data, given->seed) : SUCCESS;
    if (status.failed)
        return status;
    if (!is_cross_validated(given) && !fit->type->needs_folds)
        return model_fit(fit->type, fit->settings, data, model);
    fit->folds = training_folds(&fit->training, table, given->folds, given->seed);
    const TuningPlan plan = {fit->type,
                             fit->settings,
                             given->grid,
                             data,
                             &fit->folds,
                             fit->training.label_count,
                             .wants_held_out = writes_held_out(fit)};
    Tuning tuning;
    status = tune(&plan, &tuning, model);
    if (!status.failed)
        adopt_tuning(fit, &tuning, table->rows, report);
    tuning_free(&tuning);
    return status;
}

// The review sees only this process's part of the rows.
static void review(const Fit *fit, const Learner *learner, const Table *table,
                   const double *fitted) {
    const Training *training = &fit->training;
    const size_t n = training->data.n;
    if (n == 0)
        return;
    size_t *lines = lines_of_rows(table, training->rows, n);
    Diagnostics diagnostics = diagnostics_of(&training->data, training->robust_stats,
                                             learner->summary.names.features, lines);
    const bool has_outliers = !fit->type->judges_outliers && warn_of_target_outliers(&diagnostics);
    if (fit->folds.of_row)
        warn_of_copies_in_folds(&diagnostics, &fit->folds);
    const bool has_hazard = fit->type->review(fit->settings, learner->model.state, &diagnostics);
    if (!has_outliers && !has_hazard && data_has_all_rows(&training->data))
        warn_of_flat_fit(&diagnostics, fitted,
                         fit->type->needs_no_scaling ? NO_REMEDY : LET_FEATURES_MATTER);
    FREE(lines);
}

// `held_out` is zeroed if there was no cross-validation.
static Status put_columns(const Learner *learner, Table *table, Prediction *prediction,
                          Prediction *held_out) {
    if (learner->summary.signs > 0) { // the median of two labels is of no use
        FREE(prediction->median);
        FREE(held_out->median);
        prediction->median = held_out->median = NULL;
    }
    prediction_restore_shares(prediction, learner->class_shares, table->rows);
    prediction_restore_shares(held_out, learner->class_shares, table->rows);
    const Status status =
        put_prediction(table, learner->name, prediction, held_out, &learner->summary.names);
    put_task(table, learner->name, learner->task);
    return status;
}

static Status conclude_fit(Fit *fit, const Stage *stage, Table *table, Report *report) {
    const Learner *learner = stage->state;
    const Recoding *recoding = &stage->recoding;
    const Names *names = &learner->summary.names;
    const Training *training = &fit->training;
    fit->type->report(fit->settings, learner->model.state, names, report);
    if (training->data.power > 0)
        report_number(report, "power", training->data.power);
    if (positive_label(&learner->summary, recoding))
        report_text(report, "positive", positive_label(&learner->summary, recoding));
    Prediction prediction =
        table->is_projected ? model_predict_out_of_core(&learner->model, &table->disk, table->rows)
                            : model_predict_around(&learner->model, training->x, table->rows,
                                                   &training->data, training->rows);
    prediction_offset(&prediction, training->offset, table->rows);
    // The weights may be an earlier learner's column, such as .sd, which is about to be replaced.
    Table *weights = fit->given->training.weight.count > 0 ? column_view(training->weights) : NULL;
    const Status status = put_columns(learner, table, &prediction, &fit->held_out);
    if (weights) {
        put_weights(table, weights->columns[0]);
        table_free(weights);
    }
    prediction_free(&fit->held_out);
    double *fitted = gather(prediction_values(&prediction), 1, training->rows, training->data.n);
    prediction_free(&prediction);
    if (!status.failed)
        review(fit, learner, table, fitted);
    FREE(fitted);
    return status;
}

static void take_name(Learner *learner, const LearnerSettings *given) {
    if (!given || !given->name)
        return;
    FREE(learner->name);
    learner->name = text_copy(given->name);
}

static void plan(const void *settings, Table *head) {
    if (is_cross_validated(settings))
        column_need_text(table_find(head, ".fold"));
    column_need_text(table_find(head, ".set"));
    column_need_text(target_column(head));
    need_weights(head, ((const LearnerSettings *)settings)->training.weight);
    need_dependence(head);
    need_features(head);
}

static ColumnProjection *projection(const ModelType *model, const void *settings) {
    const LearnerSettings *given = settings;
    const ModelType *type = model_type_for(model, given->model);
    return type->runs_out_of_core && type->runs_out_of_core(given->model) ? plan : NULL;
}

// Frees the text that the fit has finished with. It still needs the folds and the weights, and the
// fingerprint needs the sets.
static void forget_texts(Table *table, const Column *weights) {
    for (size_t c = 0; c < table->width; c++)
        if (table->columns[c] != weights && !text_equals(table->columns[c]->name, ".set") &&
            !text_equals(table->columns[c]->name, ".fold"))
            column_forget(table->columns[c]);
}

static void remember_training(Learner *learner, const Training *training) {
    learner->task = training->task;
    if (training->weights)
        learner->weight = text_copy(training->weights->name);
    if (training->class_shares)
        learner->class_shares = COPY(double, training->class_shares, training->label_count);
}

static Status fit(Stage *stage, const void *settings, Table *table, Report *report) {
    const LearnerSettings *given = settings;
    const ModelType *type = model_type_for(stage->type->model, given->model);
    Learner *learner = stage->state;
    take_name(learner, given);
    table_drop(table, POSITIVE_LABEL);
    if (given->name && prediction_column(table, given->name, "pred"))
        note("replacing the columns of the earlier learner called '%s'", given->name);
    Fit fit = {given, type,
               training_of(&given->training, table, type->task(given->model), &learner->summary),
               .settings = duplicate(given->model, 1, type->settings_size)};
    forget_texts(table, fit.training.weights);
    remember_training(learner, &fit.training);
    stage->recoding = recoding_of(table);
    report_count(report, "train_rows", fit.training.total_rows);
    const Stretch whole = progress_stretch();
    progress_narrow(whole, 0, FITTING_SHARE);
    Status status = fit_model(&fit, table, report, &learner->model);
    progress_narrow(whole, FITTING_SHARE, 1);
    if (!status.failed)
        status = conclude_fit(&fit, stage, table, report);

    training_free(&fit.training);
    FREE(fit.settings);
    FREE(fit.folds.of_row);
    return status;
}

static void *open_tally(const Stage *stage) {
    return shift_check_new(learner_schema(stage), true);
}

static Status apply(const Stage *stage, Table *batch, void *check) {
    const Learner *learner = stage->state;
    const Names *names = &learner->summary.names;
    double *x = train_summary_features(&learner->summary, batch);
    if (check)
        shift_check_add(check, batch, x);
    Prediction prediction = model_predict(&learner->model, x, batch->rows);
    double *offset = saved_offset_values(batch, names);
    prediction_offset(&prediction, offset, batch->rows);
    const Status status = put_columns(learner, batch, &prediction, &(Prediction){0});
    prediction_free(&prediction);
    FREE(offset);
    FREE(x);
    return status;
}

static void close_tally(const Stage *stage, void *check) {
    (void)stage;
    shift_check_close(check);
}

const TrainSummary *learner_schema(const Stage *stage) {
    return &((const Learner *)stage->state)->summary;
}

const char *learner_weight(const Stage *stage) {
    return ((const Learner *)stage->state)->weight;
}

static const Encoder *encoder_of(const Stage *stage) {
    const Encoder *encoder = &learner_schema(stage)->encoder;
    return encoder->p > 0 ? encoder : NULL;
}

static Names names_of(const Stage *stage) {
    Names names = train_summary_names(learner_schema(stage));
    const Encoder *encoder = encoder_of(stage);
    if (encoder) {
        names.p = encoder->p;
        names.features = encoder->features;
        names.levels = NULL;
    }
    return names;
}

static void store_type(Archive *file, const ModelType *type, Model *model) {
    bool is_variant = type->variant && model->type == type->variant;
    if (type->variant)
        store_optional_flag(file, "variant", &is_variant);
    if (file->is_loading)
        *model = model_new(is_variant ? type->variant : type);
}

static void store_training(Archive *file, Learner *learner) {
    store_task(file, &learner->task);
    store_optional_text(file, "weighed-by", &learner->weight);
    bool is_balanced = learner->class_shares != NULL;
    store_optional_flag(file, "balanced", &is_balanced);
    if (!is_balanced)
        return;
    const size_t classes = train_summary_names(&learner->summary).classes;
    archive_check(file, classes >= 2, "balanced");
    store_numbers(file, "class-shares", &learner->class_shares, 1, classes);
    archive_check(file, smallest(learner->class_shares, classes) > 0, "class-shares");
}

static void store(Archive *file, Stage *stage) {
    Learner *learner = stage->state;
    store_type(file, stage->type->model, &learner->model);
    store_optional_text(file, "as", &learner->name);
    archive_check(file, !learner->name || is_learner_name(learner->name), "as");
    train_summary_store(file, &learner->summary);
    archive_check(file, !encoder_of(stage) || learner->model.type->takes_categories, "encodes");
    if (file->version >= 2)
        recoding_store(file, &stage->recoding);
    char *for_readers =
        file->is_loading ? NULL : positive_label(&learner->summary, &stage->recoding);
    store_optional_text(file, "scores-are-for", &for_readers);
    if (file->is_loading)
        FREE(for_readers);
    store_training(file, learner);
    learner->model.type->store(file, learner->model.state, &learner->summary.names);
}

static Status restore(Stage *stage, const void *settings) {
    const LearnerSettings *given = settings;
    Learner *learner = stage->state;
    const Model *model = &learner->model;
    take_name(learner, given);
    if (given)
        encoder_read_dates_as(&learner->summary.encoder, given->training.date_format);
    if (!model->type->restore)
        return SUCCESS;
    return model->type->restore(given ? given->model : NULL, model->state);
}

static void release(Stage *stage) {
    Learner *learner = stage->state;
    model_free(&learner->model);
    train_summary_free(&learner->summary);
    FREE(learner->name);
    FREE(learner->weight);
    FREE(learner->class_shares);
}

const StageMethods LEARNER_METHODS = {.part = LEARNS,
                                      .size = sizeof(Learner),
                                      .fit = fit,
                                      .projection = projection,
                                      .open_tally = open_tally,
                                      .apply = apply,
                                      .close_tally = close_tally,
                                      .names = names_of,
                                      .encoder = encoder_of,
                                      .store = store,
                                      .restore = restore,
                                      .release = release};
