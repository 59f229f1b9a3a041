#include "cli/recipe.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/pipe.h"
#include "cli/pipeline.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "stage/lineage.h"
#include "stage/registry.h"
#include "stage/transform.h"
#include "table/cells.h"
#include "table/tsv_write.h"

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

// The value of an option among a stage's words, or NULL. The last counts, as it will for the stage.
static const char *value_in(const Words *command, const char *flag) {
    const size_t length = strlen(flag);
    const char *value = NULL;
    for (char *const *word = command->at + 1; *word; word++)
        if (strncmp(*word, flag, length) == 0 && strchr("=", (*word)[length]))
            value = (*word)[length] ? *word + length + 1 : word[1] ? word[1] : "";
    return value;
}

static void refuse_flag(const Words *command, const char *flag) {
    if (value_in(command, flag))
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
        if (types[k].methods->part != RESCALES || value_in(command, "--load"))
            continue;
        const char *given = value_in(command, "--method"),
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
    recipe->target = target ? target : value_in(recipe->commands, "--target");
    recipe->positive = given_recoder()->positive;
    const size_t recoding = recoding_stage(types, recipe->count);
    for (size_t k = 0; k < recipe->count; k++) {
        Words *command = &recipe->commands[k];
        const char *positive = value_in(command, "--positive");
        if (positive && (recipe->positive || k > recoding))
            fail_usage("give --positive once, before the first stage");
        recipe->positive = positive ? positive : recipe->positive;
        // For their reports. A number might be taken for a label that these rows lack.
        const Part part = types[k].methods->part;
        if ((part == CALIBRATES || part == DECIDES) && k > recoding && recipe->positive &&
            !is_number(recipe->positive))
            words_add_option(command, "positive", recipe->positive);
        words_add_given(command, "quiet");
        if (!value_in(command, "--threads"))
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
    check_undoing(&recipe, types);
    hand_on_options(&recipe, types);
    free(types);
    return recipe;
}

void recipe_free(Recipe *recipe) {
    for (size_t k = 0; k < recipe->count; k++)
        words_free(&recipe->commands[k]);
    free(recipe->commands);
}

static void warn_of_weights_as_features(const Recipe *recipe, const Table *table) {
    for (size_t k = 1; k < recipe->count && !value_in(recipe->commands, "--ignore"); k++) {
        const char *name = value_in(&recipe->commands[k], "--weight");
        if (name && *name != '.' && table_find(table, name))
            warn("the earlier stages take the weights, '%.80s', for a feature that new rows must "
                 "have; give fit --ignore for them",
                 name);
    }
}

// Copies the input to `spool`, and returns what it shows of the target.
static TypedTarget spool_input(const Recipe *recipe, FILE *spool) {
    Table *table = pipe_read_as_typed();
    const NameList named = {"--target", recipe->target != NULL, &recipe->target};
    const Column *y = sole_column(table, named);
    char *name = y ? text_copy(y->name) : NULL;
    rename_as_given(table);
    warn_of_weights_as_features(recipe, table);
    tsv_write_header(spool, table);
    tsv_write_rows(spool, table);
    flush_or_fail(spool, SPOOL_NAME);
    rewind(spool);
    if (!option_given("target")) // the first stage will do this
        roles_rename(table, &(RoleNames){.target = named});
    const TypedTarget target = typed_target_of(table, name, recipe->positive);
    free(name);
    table_free(table);
    return target;
}

void recipe_run(Recipe *recipe, const char *save_path) {
    FILE *model = tool_output(save_path), *in = spool_open(), *out = spool_open();
    TypedTarget target = spool_input(recipe, in);
    char **paths = NEW(char *, recipe->count);
    for (size_t k = 0; model && k < recipe->count; k++) {
        paths[k] = text_format("%s/%zu.model", scratch_folder(NULL), k + 1);
        words_add_option(&recipe->commands[k], "save", paths[k]);
    }
    const int status = pipeline_run(recipe->commands, recipe->count, in, out);
    if (status != EXIT_SUCCESS)
        fail_silently(status);
    if (model) {
        chain_bundle(model, &target, paths, recipe->count);
        flush_or_fail(model, save_path); // while a disk that is full still is
    }
    scratch_remove();
    pipe_deliver(out);
    texts_free(paths, recipe->count);
    typed_target_free(&target);
    fclose(in);
    fclose(out);
}
