#include "explain/explain.h"
#include "cli/blas.h"
#include "cli/pipe.h"
#include "cli/tool.h"
#include "frame/rows.h"

typedef struct {
    ExplainSettings explain;
    const char *load_path, *effect;
} Settings;

static const Option OPTIONS[] = {
    {"--load", "FILE", "the model, as for predict", .into = FIELD(Settings, load_path)},
    {"--effect", "NAME", "write the mean prediction along this column instead",
     .into = FIELD(Settings, effect)},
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
        "--effect writes value and effect, and class if there are many. Neither shows a cause.",
    .example =
        "kp synth friedman | kp split > in.tsv && kp fit --save model gam < in.tsv > out.tsv && "
        "kp explain --load model < in.tsv",
    .options = {{OPTIONS, 0}}};

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    Settings settings = {.explain = EXPLAIN_DEFAULTS};
    const Options *given = tool_start(&TOOL, &settings, argc, argv);
    options_require(given, "--load");
    options_exclude(given, "--effect", "--repeats");
    blas_reserve_buffers();
    Predictor predictor;
    require_success(predictor_load(settings.load_path,
                                   settings.effect ? FOR_PREDICTIONS : FOR_LOSSES, &predictor));
    predictor_check_positive(&predictor, tool_recoder());
    Table *table = pipe_read_as_typed();
    rename_as_given(table);
    predictor_match_headers(&predictor, table);
    predictor_find_target(&predictor, table);
    recode_as_given(table);
    Table *result = settings.effect
                        ? effect_table(&predictor, table, settings.effect, &settings.explain)
                        : importance_table(&predictor, table, &settings.explain);
    pipe_write(result);
    table_free(result);
    table_free(table);
    predictor_free(&predictor);
    return tool_finish();
}
