#include "cli/recipe.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/options.h"
#include "cli/role_options.h"
#include "pipeline/lineage.h"
#include "pipeline/registry.h"
#include "stage/transform.h"
#include "table/cells.h"

static StageType type_for(const Words *command) {
    if (command->count == 0)
        fail_usage("a stage is missing; write STAGE then STAGE, as in: encode then gp");
    const StageType type = stage_type_named(command->at[0]);
    if (!type.methods)
        fail_usage("'%.80s' is not a stage that can be saved; those are %s, and other tools go "
                   "before or after fit",
                   command->at[0], stage_type_list(", "));
    return type;
}

const char *stage_option(const Words *command, const char *flag) {
    const size_t length = strlen(flag);
    const char *value = NULL;
    for (char *const *word = command->at + 1; *word; word++)
        if (strncmp(*word, flag, length) == 0 && strchr("=", (*word)[length]))
            value = (*word)[length] ? *word + length + 1 : word[1] ? word[1] : "";
    return value;
}

static void refuse_flag(const Words *command, const char *flag) {
    if (stage_option(command, flag))
        fail_usage("%s goes before the first stage, not after %s", flag, command->at[0]);
}

static void check_flags(const Words *command, bool is_first) {
    static const char *const FITS_OWN[] = {"--save", "--input", "--describe", "--version"};
    for (size_t k = 0; k < LENGTH(FITS_OWN); k++)
        refuse_flag(command, FITS_OWN[k]);
    if (!is_first)
        refuse_flag(command, "--target");
}

static void check_undoing(const Recipe *recipe, const StageType *types) {
    const char *pending = NULL;
    for (size_t k = 0; k < recipe->count; k++) {
        const Words *command = &recipe->commands[k];
        if (types[k].methods->part != RESCALES || stage_option(command, "--load"))
            continue;
        const char *given = stage_option(command, "--method"),
                   *method = given ? given : TRANSFORM_NAMES[TRANSFORM_LOG];
        const bool undoes = words_have(command, "--undo");
        if (undoes && !(pending && text_equals(pending, method)))
            fail_usage(
                "transform --undo needs an earlier stage transform with the same --method, %.20s",
                method);
        pending = undoes ? NULL : method;
    }
}

// The first learner, which then knows the label that it predicts; or else the first stage.
static size_t recoding_stage(const StageType *types, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (types[k].methods->part == LEARNS)
            return k;
    return 0;
}

static void hand_on_options(Recipe *recipe, const StageType *types) {
    const char *target = last_name(option_names("--target"));
    recipe->target = target ? target : stage_option(recipe->commands, "--target");
    recipe->positive = given_recoder()->positive;
    const size_t recoding = recoding_stage(types, recipe->count);
    for (size_t k = 0; k < recipe->count; k++) {
        Words *command = &recipe->commands[k];
        const char *positive = stage_option(command, "--positive");
        if (positive && (recipe->positive || k > recoding))
            fail_usage("give --positive once, before the first stage");
        recipe->positive = positive ? positive : recipe->positive;
        // For their reports. A number might be taken for a label that these rows lack.
        const Part part = types[k].methods->part;
        if ((part == CALIBRATES || part == DECIDES) && k > recoding && recipe->positive &&
            !is_number(recipe->positive))
            words_add_option(command, "positive", recipe->positive);
        words_add_given(command, "quiet");
        if (!stage_option(command, "--threads"))
            words_add_given(command, "threads");
    }
    words_add_given(&recipe->commands[recoding], "positive");
}

Recipe recipe_of(char *const *words, size_t count) {
    Recipe recipe = {.count = 1, .commands = NEW(Words, count + 1)};
    for (size_t k = 0; k < count; k++)
        if (text_equals(words[k], "then"))
            recipe.count++;
        else
            words_add(&recipe.commands[recipe.count - 1], words[k]);
    StageType *types = NEW(StageType, recipe.count);
    for (size_t k = 0; k < recipe.count; k++) {
        types[k] = type_for(&recipe.commands[k]);
        check_flags(&recipe.commands[k], k == 0);
    }
    const char *why = NULL;
    const size_t misplaced = first_misplaced(types, recipe.count, &why);
    if (misplaced < recipe.count)
        fail_usage("%s %s; change their order", types[misplaced].tool, why);
    recipe.learns = types[recoding_stage(types, recipe.count)].methods->part == LEARNS;
    check_undoing(&recipe, types);
    hand_on_options(&recipe, types);
    FREE(types);
    return recipe;
}

void recipe_free(Recipe *recipe) {
    for (size_t k = 0; k < recipe->count; k++)
        words_free(&recipe->commands[k]);
    FREE(recipe->commands);
}
