#include "explain/explain.h"
#include "cli/blas.h"
#include "cli/pipe.h"
#include "cli/tool.h"
#include "explain/reasons.h"
#include "frame/rows.h"

typedef struct {
    ExplainSettings explain;
    ReasonSettings reasons;
    const char *load_path, *effect, *background_path;
    bool explains_each;
} Settings;

static const Option OPTIONS[] = {
    {"--load", "FILE", "the model, as for predict", .into = FIELD(Settings, load_path)},
    {"--effect", "NAME", "write the mean prediction along this column instead",
     .into = FIELD(Settings, effect)},
    {"--each", NULL, "write every row with the reasons for its prediction instead",
     .into = FIELD(Settings, explains_each)},
    {"--background", "FILE",
     "for --each, the rows to compare with (default the model's own sample of its train values)",
     .into = FIELD(Settings, background_path)},
    {"--background-rows", "N", "use at most this many of those, drawn at random",
     .into = FIELD(Settings, reasons.background_rows), .range = BETWEEN(1, 1e15)},
    {"--permutations", "N",
     "for --each past 6 columns, the orders to try for each row; more are slower and more precise",
     .into = FIELD(Settings, reasons.permutations), .range = BETWEEN(2, 1e6)},
    {"--set", "NAME", "the rows to use (default test, or all without a .set)",
     .into = FIELD(Settings, explain.set), .choices = SET_NAMES},
    {"--rows", "N", "use at most this many, drawn at random",
     .into = FIELD(Settings, explain.most_rows), .range = BETWEEN(2, 1e15)},
    {"--weight", "NAME",
     "count each row by this column (default .fit_weight, or the one that weighed the learner's "
     "rows)",
     .into = FIELD(Settings, explain.weight)},
    {"--repeats", "N", "shuffles of each column", .into = FIELD(Settings, explain.repeats),
     .range = BETWEEN(1, 1e4)},
    {"--seed", "N", "of the draws", .into = FIELD(Settings, explain.seed), .range = SEEDS},
    {0}};

static const Tool TOOL = {
    .name = "explain",
    .summary = "say which columns matter to a saved model, and how",
    .description =
        "Give it rows that the model was not fitted on, with their own columns. It writes feature, "
        "importance, and its 95% interval as low and high: the rise in RMSE, or in log-loss, when "
        "that column is shuffled. Columns that stand in for each other share their importance. "
        "--effect writes value and effect, and class if there are many. --each writes every row "
        "with .pred, .base and a .why=COLUMN for each column: Shapley values, which add up from "
        ".base to .pred. None of these shows a cause.",
    .example =
        "kp synth friedman | kp split > in.tsv && kp fit --save model gam < in.tsv > out.tsv && "
        "kp explain --load model < in.tsv",
    .options = {{OPTIONS, 0}}};

static void check_options(const Options *given, const Settings *settings) {
    options_require(given, "--load");
    options_exclude(given, "--effect", "--repeats");
    const char *of_all = first_given(given, (const char *[]){"--effect", "--set", "--rows",
                                                             "--weight", "--repeats", NULL}),
               *of_each = first_given(given, (const char *[]){"--background", "--background-rows",
                                                              "--permutations", NULL});
    if (of_all)
        options_exclude(given, "--each", of_all);
    if (of_each && !settings->explains_each)
        fail_usage("%s has no effect without --each", of_each);
}

static void write_reasons(const Predictor *predictor, Table *table, const Settings *settings) {
    Table *background =
        settings->background_path ? read_table_file(settings->background_path) : NULL;
    Table *reasons = reasons_table(predictor, table, background, &settings->reasons);
    table_drop(table, CAUTION);
    predictor_settle_target(predictor, table);
    for (size_t c = 0; c < reasons->width; c++)
        column_copy(table_append(table, reasons->columns[c]->name), reasons->columns[c], NULL);
    pipe_write(table);
    table_free(reasons);
    if (background)
        table_free(background);
}

static void write_summary(const Predictor *predictor, Table *table, const Settings *settings) {
    predictor_match_headers(predictor, table);
    Table *result = settings->effect
                        ? effect_table(predictor, table, settings->effect, &settings->explain)
                        : importance_table(predictor, table, &settings->explain);
    pipe_write(result);
    table_free(result);
}

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    Settings settings = {.explain = EXPLAIN_DEFAULTS, .reasons = REASON_DEFAULTS};
    const Options *given = tool_start(&TOOL, &settings, argc, argv);
    check_options(given, &settings);
    settings.reasons.seed = settings.explain.seed;
    blas_reserve_buffers();
    Predictor predictor;
    require_success(predictor_load(
        settings.load_path,
        settings.effect || settings.explains_each ? FOR_PREDICTIONS : FOR_LOSSES, &predictor));
    predictor_check_positive(&predictor, tool_recoder());
    Table *table = pipe_read_as_typed();
    rename_as_given(table);
    predictor_find_target(&predictor, table);
    recode_as_given(table);
    if (settings.explains_each)
        write_reasons(&predictor, table, &settings);
    else
        write_summary(&predictor, table, &settings);
    table_free(table);
    predictor_free(&predictor);
    return tool_finish();
}
