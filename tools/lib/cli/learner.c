#include "cli/learner.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/folds.h"
#include "cli/output.h"
#include "cli/roles.h"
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
    double *x, *cv; // of the fitted table, until it is written
} run;

static double *cross_validate(const Table *table, const Training *training, Report *report) {
    const Folds folds = training_folds(training, table, fold_count, learner_seed);
    double *held_out = tune(run.tool, run.learner, training, &folds, run.grid_file, report);
    double *cv = fold_count == UNSET ? NULL : filled(table->rows, NAN);
    for (size_t k = 0; cv && k < training->data.n; k++)
        cv[training->rows[k]] = held_out[k];
    free(held_out);
    free(folds.of_row);
    return cv;
}

static void fit(const Table *table) {
    Training training = training_of(table, run.task, &run.schema);
    Report report = {0};
    report_count(&report, "train_rows", team_place(training.data.n).total);
    if (run.learner->prepare)
        run.learner->prepare(&training.data);
    if (fold_count != UNSET || grid_path || tuning_is_wanted(run.tool))
        run.cv = cross_validate(table, &training, &report);
    run.learner->fit(&training.data);
    run.learner->report(&report, &run.schema);
    report_write(&report, run.report_file);
    run.x = training.x;
    data_free(&training.data);
    free(training.rows);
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
    double *x = run.x ? run.x : feature_values(table, run.schema.features, run.schema.p);
    const Prediction prediction = run.learner->predict(x, table->rows);
    free(x);
    for (size_t i = 0; i < table->rows; i++)
        if (!isfinite(prediction.pred[i]) || (prediction.sd && !isfinite(prediction.sd[i])))
            fail("line %zu: the prediction overflows; run standardize first", table->lines[i]);
    put_column(table, ".pred", prediction.pred, false);
    put_column(table, ".cv", run.cv, run.schema.classes > 2);
    put_column(table, ".sd", prediction.sd, false);
    put_column(table, ".prob", prediction.prob, false);
    put_column(table, ".class", prediction.label, true);
    run.x = run.cv = NULL;
}

static void store(ModelFile *file) {
    Schema *schema = &run.schema;
    store_features(file, &schema->features, &schema->p);
    store_texts(file, "classes", &schema->labels, &schema->classes);
    model_check(file, schema->classes != 1 && schema->classes <= MOST_CLASSES, "classes");
    run.learner->store(file, schema);
}

static void release(void) {
    run.learner->release();
    texts_free(run.schema.features, run.schema.p);
    texts_free(run.schema.labels, run.schema.classes);
}

int learner_main(Tool *tool, const Learner *learner, int argc, char **argv) {
    static const Fitter FITTER = {fit, apply, store, release};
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
    blas_reserve_buffers();
    run.grid_file = output_open(grid_path, tool_input());
    run.report_file = output_open(report_path, tool_input());
    return fitter_run(tool, &FITTER);
}
