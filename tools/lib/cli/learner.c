#include "cli/learner.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/folds.h"
#include "cli/output.h"
#include "cli/role_options.h"
#include "cli/tuning.h"
#include "numeric/blas.h"
#include "numeric/team.h"
#include "table/levels.h"

size_t learner_seed = 0;
static size_t fold_count = UNSET;
static const char *grid_path, *report_path;

static const Option LEARNER_OPTIONS[] = {
    {"cv", "K",
     "write out-of-fold predictions as .cv. A list of values for an option tunes it on "
     "these folds, or on 5; a .fold column takes precedence",
     .count = &fold_count, .range = BETWEEN(2, 1e6)},
    {"grid", "FILE", "write each combination's cross-validated score", .text = &grid_path},
    {"report", "FILE", "write facts about the fit, as name and value", .text = &report_path},
    {"seed", "N", "for the folds, and whatever else is drawn", .count = &learner_seed,
     .range = SEEDS},
    {0}};

static struct {
    const Tool *tool;
    const Learner *learner;
    Task task;
    Schema schema;
    FILE *grid_file, *report_file;
    Prediction fitted; // for the fitted table, until it is written
    double *cv;
    Departures departures; // of a table that a loaded model is applied to
} run;

static Prediction predict(const Table *table, const double *x) {
    const Prediction prediction = run.learner->predict(x, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        if (!isfinite(prediction.pred[i]) || (prediction.sd && !isfinite(prediction.sd[i])))
            fail("line %zu: the prediction overflows; run standardize first", table->lines[i]);
    return prediction;
}

static double *cross_validate(const Table *table, const Training *training, const Folds *folds,
                              Report *report) {
    double *held_out = tune(run.tool, run.learner, training, folds, run.grid_file, report);
    double *cv = fold_count == UNSET ? NULL : filled(table->rows, NAN);
    for (size_t k = 0; cv && k < training->data.n; k++)
        cv[training->rows[k]] = held_out[k];
    free(held_out);
    return cv;
}

// Under MPI the first rank speaks for all, from its own rows.
static void review(const Table *table, const Training *training, const Folds *folds) {
    if (team_rank() != 0 || training->data.n == 0)
        return;
    Survey survey = survey_of(&training->data, &run.schema, table, training->rows);
    warn_of_far_target(&survey);
    if (folds->of_row)
        warn_of_copies_in_folds(&survey, folds);
    if (run.learner->review)
        run.learner->review(&survey);
    if (!has_warned() && team_size() == 1)
        warn_of_flat_fit(&survey, &run.fitted);
    survey_free(&survey);
}

static void fit(const Table *table) {
    Training training = training_of(table, run.task, &run.schema);
    schema_measure(&run.schema, &training.data);
    Report report = {0};
    report_count(&report, "train_rows", team_place(training.data.n).total);
    if (run.learner->prepare)
        run.learner->prepare(&training.data);
    Folds folds = {0};
    if (fold_count != UNSET || grid_path || tuning_is_wanted(run.tool)) {
        folds = training_folds(&training, table, fold_count, learner_seed);
        run.cv = cross_validate(table, &training, &folds, &report);
    }
    run.learner->fit(&training.data);
    run.learner->report(&report, &run.schema);
    report_write(&report, run.report_file);
    run.fitted = predict(table, training.x);
    review(table, &training, &folds);
    data_free(&training.data);
    free(training.x);
    free(training.rows);
    free(folds.of_row);
}

// Keeps `values`. Class numbers are written as their labels.
static void put_column(Table *table, const char *name, double *values, bool are_classes) {
    if (!values) {
        table_drop(table, name);
    } else if (are_classes) {
        const char **texts = NEW(const char *, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            texts[i] = isnan(values[i]) ? "NaN" : run.schema.labels[(size_t)values[i]];
        table_put_texts(table, name, texts);
        free(values);
    } else {
        table_put_numbers(table, name, values);
    }
}

static void apply(Table *table) {
    Prediction prediction = run.fitted;
    if (!prediction.pred) {
        double *x = feature_values(table, run.schema.features, run.schema.p);
        departures_add(&run.departures, &run.schema, table, x);
        prediction = predict(table, x);
        free(x);
    }
    put_column(table, ".pred", prediction.pred, false);
    put_column(table, ".cv", run.cv, run.schema.classes > 2);
    put_column(table, ".sd", prediction.sd, false);
    put_column(table, ".prob", prediction.prob, false);
    put_column(table, ".class", prediction.label, true);
}

static void conclude(void) {
    departures_judge(&run.departures, &run.schema);
}

static void store(Archive *file) {
    schema_store(file, &run.schema);
    run.learner->store(file, &run.schema);
}

static void release(void) {
    run.learner->release();
    schema_free(&run.schema);
    departures_free(&run.departures);
}

int learner_main(Tool *tool, const Learner *learner, int argc, char **argv) {
    static const Fitter FITTER = {fit, apply, store, release, conclude};
    blas_correct_kernels(argv);
    if (learner->regresses)
        tool_add_options(tool, SIGNED_OPTIONS);
    if (learner->takes_weights)
        tool_add_options(tool, WEIGHT_OPTIONS);
    tool_add_options(tool, LEARNER_OPTIONS);
    fitter_start(tool, argc, argv);
    options_exclude("load", "cv");
    options_exclude("load", "grid");
    options_exclude("load", "report");
    run.tool = tool;
    run.learner = learner;
    run.task = learner->task();
    if (team_launched() > 1 && !learner->runs_on_ranks)
        fail_usage("started on %zu ranks, but only krr shares its work among them",
                   team_launched());
    team_start();
    if (team_rank() != 0)
        message_set_verbosity(SAY_ERRORS);
    blas_reserve_buffers();
    run.grid_file = output_open(grid_path, tool_input());
    run.report_file = output_open(report_path, tool_input());
    return fitter_run(tool, &FITTER);
}
