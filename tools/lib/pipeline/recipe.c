#include "pipeline/recipe.h"

#include "base/memory.h"
#include "base/text.h"
#include "pipeline/lineage.h"
#include "pipeline/registry.h"
#include "stage/transform.h"
#include "table/cells.h"

#include <string.h>

static Part part_at(const Recipe *recipe, size_t k) {
    return recipe->steps[k]->type->methods->part;
}

// The present listener, hearing under the name of the step's tool.
static Listener listener_for(const Step *step) {
    Listener listener = *current_listener();
    listener.speaker = step->type->tool;
    return listener;
}

// Some options make sense only for the whole of a recipe.
static void refuse_misplaced_option(const char *word, const char *tool, bool is_first) {
    static const char *const FOR_THE_WHOLE[] = {"--save", "--input", "--describe", "--version",
                                                "--target"};
    for (size_t k = 0; k < LENGTH(FOR_THE_WHOLE) - is_first; k++)
        if (word_is_option(word, FOR_THE_WHOLE[k]))
            fail_usage("%s goes before the first stage, not after %s", FOR_THE_WHOLE[k], tool);
}

static Step *parse_step(char *const *words, size_t count, bool is_first) {
    if (count == 0)
        fail_usage("a stage is missing; write STAGE then STAGE, as in: encode then gp");
    const StageType *type = stage_type_named(words[0]);
    if (!type)
        fail_usage("'%.80s' is not a stage that can be saved; those are %s, and other tools go "
                   "before or after fit",
                   words[0], stage_type_list(", "));
    for (size_t k = 1; k < count; k++)
        refuse_misplaced_option(words[k], type->tool, is_first);
    Step *step = step_new(type);
    const Listener listener = listener_for(step), *outer = set_listener(&listener);
    const size_t end = 1 + options_parse(&step->options, words + 1, count - 1);
    if (end < count)
        fail_usage("unexpected argument '%.80s'; write 'then' before another stage", words[end]);
    step_check(step);
    set_listener(outer);
    return step;
}

static void check_order(const Recipe *recipe) {
    const StageType **types = NEW(const StageType *, recipe->count);
    for (size_t k = 0; k < recipe->count; k++)
        types[k] = recipe->steps[k]->type;
    const char *why = NULL;
    const size_t misplaced = first_misplaced(types, recipe->count, &why);
    if (misplaced < recipe->count)
        fail_usage("%s %s; change their order", types[misplaced]->tool, why);
    FREE(types);
}

static void check_transforms(const Recipe *recipe) {
    const Transform *pending = NULL;
    for (size_t k = 0; k < recipe->count; k++) {
        if (part_at(recipe, k) != RESCALES || recipe->steps[k]->load_path)
            continue;
        const Transform *transform = recipe->steps[k]->own;
        if (transform->undoes && !(pending && pending->method == transform->method))
            fail_usage(
                "transform --undo needs an earlier stage transform with the same --method, %s",
                TRANSFORM_NAMES[transform->method]);
        pending = transform->undoes ? NULL : transform;
    }
}

// The first learner recodes the target, and so knows the label that it predicts. Without a learner,
// the first step does.
static void place_positive_label(Recipe *recipe) {
    size_t recoding = 0;
    while (recoding < recipe->count && part_at(recipe, recoding) != LEARNS)
        recoding++;
    recoding %= recipe->count;
    const char *for_the_whole = recipe->positive;
    for (size_t k = 0; k < recipe->count; k++) {
        const char **own = &recipe->steps[k]->common.positive;
        if (*own && (recipe->positive || k > recoding))
            fail_usage("give --positive once, before the first stage");
        if (*own)
            recipe->positive = *own;
        else if (k == recoding)
            *own = for_the_whole;
        // Later stages name it in their reports. They would take a number for a label that the
        // recoded target lacks.
        else if (k > recoding &&
                 (part_at(recipe, k) == CALIBRATES || part_at(recipe, k) == DECIDES) &&
                 recipe->positive && !is_number(recipe->positive))
            *own = recipe->positive;
    }
}

Recipe recipe_parse(char *const *words, size_t count, const CommonSettings *common) {
    Recipe recipe = {
        .steps = NEW(Step *, count + 1), .roles = common->roles, .positive = common->positive};
    for (size_t first = 0, end = 0; first <= count; first = ++end) {
        while (end < count && !text_equals(words[end], "then"))
            end++;
        Step *step = parse_step(words + first, end - first, first == 0);
        step->common.is_quiet |= common->is_quiet;
        if (step->common.threads == 0)
            step->common.threads = common->threads;
        recipe.steps[recipe.count++] = step;
    }
    check_order(&recipe);
    check_transforms(&recipe);
    place_positive_label(&recipe);
    return recipe;
}

void recipe_free(Recipe *recipe) {
    for (size_t k = 0; k < recipe->count; k++)
        step_free(recipe->steps[k]);
    FREE(recipe->steps);
}

static void warn_of_weights_as_features(const Recipe *recipe, const Table *table) {
    for (size_t k = 1; k < recipe->count; k++) {
        const Setting *weight = option_given(&recipe->steps[k]->options, "--weight");
        const char *name = weight ? weight->texts[weight->count - 1] : NULL;
        if (name && *name != '.' && table_find(table, name))
            warn("the earlier stages take the weights, '%.80s', for a feature that new rows must "
                 "have; give fit --ignore for them",
                 name);
    }
}

// A stage that prepares the features would scale an exposure, or fill its gaps. A loaded stage may
// need the column under its own name.
static void set_exposures_aside(const Recipe *recipe, Table *table) {
    bool is_prepared = false;
    for (size_t k = 0; k < recipe->count && !recipe->steps[k]->load_path; k++) {
        const NameList exposure = recipe->steps[k]->learner.training.exposure;
        const char *name = last_name(exposure);
        if (is_prepared && name && table_find(table, name))
            roles_rename(
                table,
                &(RoleNames){.ignored = {.source = exposure.source, .count = 1, .texts = &name}});
        is_prepared |= part_at(recipe, k) == PREPARES;
    }
}

// Those of the whole and of the first step, either of which may name the target.
static TypedTarget assign_first_roles(const Recipe *recipe, Table *table) {
    const RoleNames *first = &recipe->steps[0]->common.roles;
    const Column *y =
        sole_column(table, recipe->roles.target.count > 0 ? recipe->roles.target : first->target);
    char *name = y ? text_copy(y->name) : NULL;
    roles_rename(table, &recipe->roles);
    const Listener listener = listener_for(recipe->steps[0]), *outer = set_listener(&listener);
    roles_rename(table, first);
    set_listener(outer);
    set_exposures_aside(recipe, table);
    warn_of_weights_as_features(recipe, table);
    const TypedTarget target = typed_target_of(table, name, recipe->positive);
    FREE(name);
    return target;
}

// A step in one fit of its recipe.
typedef struct {
    Recoder recoder;
    Chain stages; // what it loads or fits
} StepRun;

static void prepare_step(const Step *step, StepRun *run) {
    const Listener listener = listener_for(step), *outer = set_listener(&listener);
    run->recoder = step_recoder(step);
    if (step->load_path)
        run->stages = step_load(step, &run->recoder);
    set_listener(outer);
}

static void run_step(const Step *step, Table *table, StepOutputs outputs, StepRun *run) {
    recode_table(run->recoder, table);
    if (step->load_path) {
        Pass pass = pass_open(&run->stages);
        require_success(pass_apply(&pass, table));
        pass_close(&pass);
    } else {
        const Stage stage = step_fit(step, table, outputs);
        run->stages = (Chain){.count = 1, .stages = COPY(Stage, &stage, 1)};
    }
}

static void take_stages(Chain *chain, Chain *more) {
    chain->stages = RESIZE(Stage, chain->stages, chain->count + more->count);
    for (size_t k = 0; k < more->count; k++)
        chain->stages[chain->count++] = more->stages[k];
    chain->bundled = chain->count;
    FREE(more->stages);
}

// Saved stages are loaded first, so that a bad file shows before any work is done.
Chain recipe_fit(const Recipe *recipe, Table *table, const StepOutputs *outputs) {
    StepRun *runs = NEW(StepRun, recipe->count);
    for (size_t k = 0; k < recipe->count; k++)
        prepare_step(recipe->steps[k], &runs[k]);
    Chain chain = {.target = assign_first_roles(recipe, table)};
    const Stretch whole = progress_stretch();
    for (size_t k = 0; k < recipe->count; k++) {
        const Step *step = recipe->steps[k];
        const Listener listener = listener_for(step), *outer = set_listener(&listener);
        if (recipe->before_step)
            recipe->before_step(step);
        if (k > 0)
            roles_rename(table, &step->common.roles);
        run_step(step, table, outputs ? outputs[k] : (StepOutputs){0}, &runs[k]);
        take_stages(&chain, &runs[k].stages);
        progress_narrow(whole, 0, 1);
        set_listener(outer);
    }
    FREE(runs);
    return chain;
}
