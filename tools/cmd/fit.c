#include "base/memory.h"
#include "base/text.h"
#include "cli/recipe_run.h"
#include "cli/tool.h"
#include "pipeline/registry.h"

static RecipeSettings settings = {.folds = UNSET};

static const Option OPTIONS[] = {
    {"save", "FILE", "write all the fitted stages to this file, for predict and explain",
     .text = &settings.save_path},
    {"cv", "K",
     "also refit all the stages with each fold held out, and write their predictions as .cv, "
     ".cv_prob and so on, for score --cv; a .fold column takes precedence",
     .count = &settings.folds, .range = BETWEEN(2, 1e6)},
    {"seed", "N", "for the folds of --cv", .count = &settings.seed, .range = SEEDS},
    {0}};

static Tool tool = {
    .name = "fit",
    .summary = "fit a pipe of stages, and save them as one model",
    .description =
        "Runs the stages as a pipe, and writes what that pipe writes. A stage is any tool that has "
        "--save, with its own options. Those of fit go before the first. Give --target and "
        "--positive here rather than earlier in the pipe, and the model keeps the target's name "
        "and its labels as typed.",
    .example = "kp synth friedman | kp split --calib 0.2 | "
               "kp fit --save model standardize then gp then conformal | kp score",
    .trailing = "STAGE [then STAGE]...",
    .options = OPTIONS};

int main(int argc, char **argv) {
    char *stages_known = stage_type_list(" "), *words = text_format("then %s ", stages_known);
    tool.trailing_words = words;
    tool_start(&tool, argc, argv);
    const Trailing stages = options_trailing();
    Recipe recipe = recipe_of(stages.words, stages.count);
    recipe_run(&recipe, &settings);
    const int status = tool_finish(); // the recipe holds the names of its stages' files
    recipe_free(&recipe);
    FREE(words);
    FREE(stages_known);
    return status;
}
