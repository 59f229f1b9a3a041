#include "stage/learner_options.h"

#include "base/memory.h"
#include "frame/prediction_names.h"
#include "stage/common_options.h"
#include "stage/folds.h"

#include <string.h>

enum { MOST_CANDIDATES = 100000 };

static const Option SIGNED_OPTIONS[] = {
    {"--signed", NULL, "regress on two class labels as -1 and +1, to serve as a classifier",
     .into = FIELD(LearnerSettings, training.is_signed)},
    {0}};

static const Option WEIGHT_OPTIONS[] = {
    {"--weight", "NAME",
     "multiply each row's loss by this column, and copy it to .fit_weight for the later stages; "
     "--ignore it at the head of the pipe",
     .into = FIELD(LearnerSettings, training.weight)},
    {"--balanced", NULL,
     "weight the rows so that every class counts equally. The probabilities stay those for the "
     "table's own shares",
     .into = FIELD(LearnerSettings, training.is_balanced)},
    {0}};

static const Option OFFSET_OPTIONS[] = {
    {"--exposure", "NAME",
     "multiply the expected count or amount by this column, such as the years at risk, which must "
     "be above 0. "
     "--ignore it at the head of the pipe",
     .into = FIELD(LearnerSettings, training.exposure)},
    {"--offset", "NAME",
     "add this column to the logarithm of the expected count, as R's glm does: it is the logarithm "
     "of an exposure. --ignore it at the head of the pipe",
     .into = FIELD(LearnerSettings, training.offset)},
    {0}};

static const Option LEARNER_OPTIONS[] = {
    {"--cv", "K",
     "write out-of-fold predictions as .cv. A list of values for an option tunes it on "
     "these folds, or on 5; a .fold column takes precedence. Folds keep .by_group whole, and with "
     ".by_time each is predicted from the earlier ones. For krr and gp, loo leaves each row "
     "or group out, without fitting again",
     .into = FIELD(LearnerSettings, folds), .word_for_zero = "loo", .range = BETWEEN(2, 1e6)},
    {"--as", "NAME",
     "write .NAME.pred, .NAME.cv and so on, which later learners leave alone, for blend. A saved "
     "model keeps the name",
     .into = FIELD(LearnerSettings, name), .is_for_applying = true},
    {"--grid", "FILE", "write each combination's cross-validated score",
     .into = FIELD(LearnerSettings, grid_path)},
    {"--seed", "N", "for the folds, and whatever else is drawn",
     .into = FIELD(LearnerSettings, seed), .range = SEEDS},
    {0}};

void learner_add_options(Options *options, const ModelType *type, LearnerSettings *learner) {
    if (type->regresses)
        options_add(options, SIGNED_OPTIONS, learner);
    if (type->takes_weights || (type->variant && type->variant->takes_weights))
        options_add(options, WEIGHT_OPTIONS, learner);
    if (type->takes_categories || (type->variant && type->variant->takes_categories)) {
        options_add(options, CATEGORY_OPTIONS, &learner->training.categorical);
        options_add(options, DATE_OPTIONS, &learner->training.date_format);
    }
    if (type->takes_offset)
        options_add(options, OFFSET_OPTIONS, learner);
    options_add(options, LEARNER_OPTIONS, learner);
}

static Axis axis_of(const Setting *list, const void *model_settings) {
    const Option *option = list->option;
    return (Axis){.name = option->name + strlen("--"),
                  .label = option->name,
                  .offset = (size_t)((const char *)field_of(list) - (const char *)model_settings),
                  .is_count = option->into.type == COUNT_FIELD,
                  .count = list->count,
                  .values = list->values,
                  .least = option->range.low,
                  .most = option->range.high};
}

static Grid grid_of(const Options *given, const void *model_settings) {
    Grid grid = {.axes = NEW(Axis, given->count)};
    for (const Setting *list = given->at; list < given->at + given->count; list++) {
        if (!list->values || list->count < 2)
            continue;
        grid.axes[grid.count++] = axis_of(list, model_settings);
        if (grid_size(&grid) > MOST_CANDIDATES)
            fail_usage("the lists make more than %d combinations; shorten them", MOST_CANDIDATES);
    }
    return grid;
}

void learner_check_options(const Options *given, const ModelType *type, LearnerSettings *learner) {
    type = model_type_for(type, learner->model);
    const TaskKind task = type->task(learner->model).kind;
    const bool is_loaded = option_given(given, "--load") != NULL;
    options_exclude(given, "--load", "--cv");
    options_exclude(given, "--load", "--grid");
    if (learner->folds == LEAVE_ONE_OUT &&
        (!type->leave_out || task != TASK_VALUES || option_given(given, "--centers")))
        fail_usage("--cv loo is for values, not classes or counts, fitted by an exact krr on one "
                   "rank or by gp; give a number of folds");
    if (learner->name && !is_learner_name(learner->name))
        fail_usage("--as needs a name of 1 to %d letters, digits, _ and -, not '%.80s'",
                   LONGEST_LEARNER_NAME, learner->name);
    if (learner->training.is_signed && task == TASK_CLASSES && !is_loaded)
        fail_usage("--signed is for regression, and this fit is a classifier already");
    if (learner->training.is_signed && task == TASK_COUNTS)
        fail_usage("--signed is for two labels, and this is a fit of counts or amounts");
    if (option_given(given, "--power") && type->task(learner->model).power == 0 && !is_loaded)
        fail_usage("--power is for --loss tweedie");
    options_exclude(given, "--offset", "--exposure");
    const char *for_counts =
        first_given(given, (const char *const[]){"--offset", "--exposure", NULL});
    if (for_counts && task != TASK_COUNTS && !is_loaded)
        fail_usage("%s is for a Poisson or Tweedie fit", for_counts);
    const char *for_encoding =
        first_given(given, (const char *const[]){"--categorical", "--date-format", NULL});
    if (for_encoding && !type->takes_categories && !is_loaded)
        fail_usage("this fit takes only numbers, so give %s to encode before it", for_encoding);
    learner->training.takes_categories = type->takes_categories;
    learner->training.takes_weights = type->takes_weights;
    learner->grid = grid_of(given, learner->model);
}
