#include "base/memory.h"
#include "base/text.h"
#include "cli/blas.h"
#include "cli/fitter.h"
#include "cli/pipe.h"
#include "cli/ranks.h"
#include "pipeline/cross_validation.h"
#include "pipeline/registry.h"

typedef struct {
    const char *save_path;
    size_t folds, seed; // no folds for no cross-validation
} Settings;

static const Option OPTIONS[] = {
    {"--save", "FILE", "write all the fitted stages to this file, for predict and explain",
     .into = FIELD(Settings, save_path)},
    {"--cv", "K",
     "also refit all the stages with each fold held out, and write their predictions as .cv, "
     ".cv_prob and so on, for score --cv; a .fold column takes precedence",
     .into = FIELD(Settings, folds), .range = BETWEEN(2, 1e6)},
    {"--seed", "N", "for the folds of --cv", .into = FIELD(Settings, seed), .range = SEEDS},
    {0}};

static const Tool TOOL = {
    .name = "fit",
    .summary = "fit a pipe of stages, and save them as one model",
    .description =
        "Fits the stages in turn, and writes what a pipe of them would. A stage is any tool that "
        "has --save, with its own options. Those of fit go before the first. Give --target and "
        "--positive here rather than earlier in the pipe, and the model keeps the target's name "
        "and its labels as typed.",
    .example = "kp synth friedman | kp split --calib 0.2 | "
               "kp fit --save model standardize then gp then conformal | kp score",
    .trailing = "STAGE [then STAGE]...",
    .options = {{OPTIONS, 0}}};

static void heed(const Step *step) {
    tool_heed(&step->common);
    blas_reserve_buffers();
}

static void fit_and_write(const Recipe *recipe, const Settings *settings) {
    FILE *model_file = tool_output(settings->save_path);
    StepOutputs *outputs = NEW(StepOutputs, recipe->count);
    for (size_t k = 0; k < recipe->count; k++) {
        outputs[k] = open_outputs(recipe->steps[k]);
        outputs[k].is_saved = model_file != NULL;
    }
    Table *input = pipe_read_as_typed();
    Table *table = settings->folds > 0 ? table_view(input, NULL, input->rows) : input;
    Chain chain = recipe_fit(recipe, table, outputs);
    if (model_file)
        chain_save(&chain, model_file);
    chain_free(&chain);
    if (settings->folds > 0)
        cross_validate_recipe(recipe, input, table, settings->folds, settings->seed);
    pipe_write(table);
    if (table != input)
        table_free(table);
    table_free(input);
    FREE(outputs);
}

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    char *stages = stage_type_list(" ");
    text_extend(&stages, " then ");
    Tool tool = TOOL;
    tool.trailing_words = stages;
    Settings settings = {0};
    tool_start(&tool, &settings, argc, argv);
    FREE(stages);

    size_t count = 0;
    char *const *words = tool_trailing(&count);
    Recipe recipe = recipe_parse(words, count, tool_common());
    recipe.before_step = heed;
    if (settings.folds > 0)
        require_refittable(&recipe);
    ranks_join(false);
    fit_and_write(&recipe, &settings);
    recipe_free(&recipe);
    return tool_finish();
}
