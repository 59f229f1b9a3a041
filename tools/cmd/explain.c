#include "explain/explain.h"
#include "base/memory.h"
#include "cli/blas.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "frame/rows.h"

static ExplainSettings settings = EXPLAIN_DEFAULTS;
static const char *load_path, *effect_name;

static const Option OPTIONS[] = {
    {"load", "FILE", "the model, as for predict", .text = &load_path},
    {"effect", "NAME", "write the mean prediction along this column instead", .text = &effect_name},
    {"set", "NAME", "the rows to use (default test, or all without a .set)",
     .choice = &settings.set, .choices = SET_NAMES},
    {"rows", "N", "use at most this many, drawn at random", .count = &settings.most_rows,
     .range = BETWEEN(2, 1e15)},
    {"weight", "NAME",
     "count each row by this column (default .fit_weight, or the one that weighed the learner's "
     "rows)",
     .text = LOOKED_UP},
    {"repeats", "N", "shuffles of each column", .count = &settings.repeats,
     .range = BETWEEN(1, 1e4)},
    {"seed", "N", "of the draws", .count = &settings.seed, .range = SEEDS},
    {0}};

static Tool tool = {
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
    .options = OPTIONS};

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    tool_start(&tool, argc, argv);
    options_require("load");
    options_exclude("effect", "repeats");
    settings.weight = option_names("--weight");
    blas_reserve_buffers();
    memory_keep_freed();
    Predictor predictor;
    require_success(
        predictor_load(load_path, effect_name ? FOR_PREDICTIONS : FOR_LOSSES, &predictor));
    predictor_check_positive(&predictor, given_recoder());
    Table *table = pipe_read_as_typed();
    rename_as_given(table);
    predictor_match_headers(&predictor, table);
    predictor_find_target(&predictor, table);
    recode_as_given(table);
    Table *result = effect_name ? effect_table(&predictor, table, effect_name, &settings)
                                : importance_table(&predictor, table, &settings);
    pipe_write(result);
    table_free(result);
    table_free(table);
    predictor_free(&predictor);
    return tool_finish();
}
