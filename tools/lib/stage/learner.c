#include "stage/learner.h"

#include "base/memory.h"
#include "select/tuning.h"
#include "stage/departures.h"
#include "stage/folds.h"
#include "stage/roles.h"

typedef struct {
    Schema schema;
    Model model;
} Learner;

// A fit in progress.
typedef struct {
    const LearnerSettings *given;
    const ModelType *type;
    Training training;
    void *settings; // the model's: resolved, and then tuned
    Folds folds;    // if it is cross-validated
    double *cv;     // for each row of the table, if that is wanted
} Fit;

// Writes a copy of `values`, or drops the column if there are none. Class numbers become labels.
static void put_column(Table *table, const char *name, const double *values, char *const *labels) {
    if (!values) {
        table_drop(table, name);
    } else if (labels) {
        const char **texts = NEW(const char *, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            texts[i] = isnan(values[i]) ? "NaN" : labels[(size_t)values[i]];
        table_adopt_texts(table, name, texts);
    } else {
        table_adopt_numbers(table, name, COPY(double, values, table->rows));
    }
}

static Status put_prediction(Table *table, const Prediction *prediction, const double *cv,
                             const Names *names) {
    for (size_t i = 0; i < table->rows; i++)
        if (!isfinite(prediction->pred[i]) || (prediction->sd && !isfinite(prediction->sd[i])))
            return failure(STANDARDIZE_FIRST, "line %zu: the prediction overflows",
                           table->lines[i]);
    put_column(table, ".pred", prediction->pred, NULL);
    put_column(table, ".cv", cv, names->classes > 2 ? names->labels : NULL);
    put_column(table, ".sd", prediction->sd, NULL);
    put_column(table, ".prob", prediction->prob, NULL);
    put_column(table, ".class", prediction->label, names->labels);
    return SUCCESS;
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
    if (fit->given->folds == SIZE_MAX)
        return;
    fit->cv = filled(table_rows, NAN);
    for (size_t k = 0; k < fit->training.data.n; k++)
        fit->cv[fit->training.rows[k]] = prediction_values(&tuning->held_out)[k];
}

static Status fit_model(Fit *fit, const Table *table, Report *report, Model *model) {
    const LearnerSettings *given = fit->given;
    const Data *data = &fit->training.data;
    Status status =
        fit->type->resolve ? fit->type->resolve(fit->settings, data, given->seed) : SUCCESS;
    if (status.failed)
        return status;
    if (given->folds == SIZE_MAX && given->grid.count == 0 && !given->scores_grid)
        return model_fit(fit->type, fit->settings, data, model);
    fit->folds = training_folds(&fit->training, table, given->folds, given->seed);
    const TuningPlan plan = {fit->type, fit->settings, given->grid,
                             data,      &fit->folds,   fit->training.label_count};
    Tuning tuning;
    status = tune(&plan, &tuning, model);
    if (!status.failed)
        adopt_tuning(fit, &tuning, table->rows, report);
    tuning_free(&tuning);
    return status;
}

// In a team, each rank sees its own rows alone.
static void review(const Fit *fit, const Learner *learner, const Table *table,
                   const Prediction *prediction) {
    const Training *training = &fit->training;
    const size_t n = training->data.n;
    if (n == 0)
        return;
    size_t *lines = lines_of_rows(table, training->rows, n);
    double *fitted = gather(prediction_values(prediction), 1, training->rows, n);
    Survey survey = survey_of(&training->data, learner->schema.names.features, lines);
    const bool has_far_target = warn_of_far_target(&survey);
    if (fit->folds.of_row)
        warn_of_copies_in_folds(&survey, &fit->folds);
    const bool has_hazard = fit->type->review(fit->settings, learner->model.state, &survey);
    if (!has_far_target && !has_hazard && !training->data.team)
        warn_of_flat_fit(&survey, fitted);
    survey_free(&survey);
    free(fitted);
    free(lines);
}

static Status conclude_fit(const Fit *fit, const Learner *learner, Table *table, Report *report) {
    const Names *names = &learner->schema.names;
    fit->type->report(fit->settings, learner->model.state, names, report);
    Prediction prediction = model_predict(&learner->model, fit->training.x, table->rows);
    const Status status = put_prediction(table, &prediction, fit->cv, names);
    if (!status.failed)
        review(fit, learner, table, &prediction);
    prediction_free(&prediction);
    return status;
}

static Status fit(Stage *stage, const void *settings, Table *table, Report *report) {
    const LearnerSettings *given = settings;
    const ModelType *type = stage->type.model;
    Learner *learner = stage->state;
    Fit fit = {given, type,
               training_of(&given->training, table, type->task(given->model), &learner->schema),
               .settings = duplicate(given->model, 1, type->settings_size)};
    if (given->training.recoder)
        stage->recoding = recoder_recoding(given->training.recoder);
    report_count(report, "train_rows", fit.training.total_rows);
    Status status = fit_model(&fit, table, report, &learner->model);
    if (!status.failed)
        status = conclude_fit(&fit, learner, table, report);
    training_free(&fit.training);
    free(fit.settings);
    free(fit.folds.of_row);
    free(fit.cv);
    return status;
}

static void *open_tally(const Stage *stage) {
    return departures_new(&((const Learner *)stage->state)->schema);
}

static Status apply(const Stage *stage, Table *batch, void *departures) {
    const Learner *learner = stage->state;
    const Names *names = &learner->schema.names;
    double *x = feature_values(batch, names->features, names->p);
    departures_add(departures, batch, x);
    Prediction prediction = model_predict(&learner->model, x, batch->rows);
    const Status status = put_prediction(batch, &prediction, NULL, names);
    prediction_free(&prediction);
    free(x);
    return status;
}

static void close_tally(const Stage *stage, void *departures, const Recoder *recoder) {
    (void)stage;
    departures_judge(departures, recoder_label(recoder));
    departures_free(departures);
}

static void store(Archive *file, Stage *stage) {
    Learner *learner = stage->state;
    if (file->is_loading)
        learner->model = model_new(stage->type.model);
    schema_store(file, &learner->schema);
    if (file->version >= 2)
        recoding_store(file, &stage->recoding);
    learner->model.type->store(file, learner->model.state, &learner->schema.names);
}

static Status restore(Stage *stage, const void *settings) {
    const Model *model = &((const Learner *)stage->state)->model;
    if (!model->type->restore)
        return SUCCESS;
    const LearnerSettings *given = settings;
    return model->type->restore(given ? given->model : NULL, model->state);
}

static void release(Stage *stage) {
    Learner *learner = stage->state;
    model_free(&learner->model);
    schema_free(&learner->schema);
}

StageType learner_stage(const ModelType *type) {
    static const StageMethods METHODS = {.size = sizeof(Learner),
                                         .fit = fit,
                                         .open_tally = open_tally,
                                         .apply = apply,
                                         .close_tally = close_tally,
                                         .store = store,
                                         .restore = restore,
                                         .release = release};
    return (StageType){type->name, &METHODS, type};
}
