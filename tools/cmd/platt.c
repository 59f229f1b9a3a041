#include "model/platt.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/report.h"
#include "cli/fitter.h"
#include "cli/output.h"
#include "cli/role_options.h"
#include "numeric/blas.h"
#include "table/cells.h"

static bool in_sample;
static const char *report_path;

static const Option OPTIONS[] = {
    {"in-sample", NULL,
     "fit on the train rows' own .pred, which gives over-confident probabilities",
     .flag = &in_sample},
    {"report", "FILE", "write A and B, as name and value", .text = &report_path},
    {0}};

static Tool tool = {
    .name = "platt",
    .summary = "turn a classifier's scores into probabilities",
    .description =
        "Writes .prob = 1/(1 + exp(A .pred + B)). A and B are fitted to held-out scores: "
        "the train rows' .cv if the learner had --cv, or else the .pred of calib rows.",
    .example = "kp synth moons | kp split | kp svm --cv 5 | kp platt | kp score",
    .groups = {OPTIONS}};

static Platt model;
static FILE *report_file;

static Column *scores_column(const Table *table) {
    if (table_find(table, ".class"))
        fail("the table has a column '.class', so more than two classes, and platt takes only two");
    return needed_column(table, ".pred", RUN_A_LEARNER_FIRST);
}

static double *signs_of(const Table *table, const size_t *rows, size_t count) {
    Levels levels = column_levels(target_column(table), rows, count);
    levels_check_labels(&levels);
    if (levels.count < 2)
        fail("column '.y' has only one class in the rows to fit; two are needed");
    if (levels.count > 2)
        fail("column '.y' has %zu labels in the rows to fit, such as '%.40s', and platt takes only "
             "two",
             levels.count, levels.names[2]);
    double *signs = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        signs[k] = target_sign(levels.code[k]);
    levels_free(&levels);
    return signs;
}

static void fit(const Table *table) {
    const Column *pred = scores_column(table), *cv = in_sample ? NULL : table_find(table, ".cv");
    size_t n = 0, *rows = rows_in_set(table, cv || in_sample ? SET_TRAIN : SET_CALIB, &n);
    if (n == 0 && !cv && !in_sample)
        fail("no held-out scores, and in-sample ones give over-confident probabilities; give the "
             "learner --cv 5, use split --calib, or insist with --in-sample");
    n = keep_labeled(table, rows, n, "fitted");
    n = cv ? keep_present(cv, rows, n) : n; // a row of weight zero has none
    if (n == 0)
        fail("column '.cv' has no score on any train row");
    double *f = column_numbers(table, cv ? cv : pred, rows, n, "a fitted row needs a score");
    double *y = signs_of(table, rows, n);
    model = platt_fit(f, y, n);
    if (model.a > 0)
        warn("the score ranks backwards: higher scores go with the negative class");
    Report report = {0};
    report_count(&report, "rows", n);
    report_number(&report, "A", model.a);
    report_number(&report, "B", model.b - model.a * model.center);
    report_write(&report, report_file);
    free(rows);
    free(f);
    free(y);
}

static void apply(Table *table) {
    double *f =
        column_numbers(table, scores_column(table), NULL, table->rows, "every row needs a score");
    for (size_t i = 0; i < table->rows; i++)
        f[i] = platt_probability(&model, f[i]);
    table_put_numbers(table, ".prob", f);
}

static void store(Archive *file) {
    store_number(file, "center", &model.center);
    store_number(file, "a", &model.a);
    store_number(file, "b", &model.b);
}

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    fitter_start(&tool, argc, argv);
    options_exclude("load", "report");
    blas_reserve_buffers();
    report_file = output_open(report_path, tool_input());
    return fitter_run(&tool, &(Fitter){.fit = fit, .apply = apply, .store = store});
}
