#include "cli/learner.h"

#include "base/memory.h"
#include "cli/blas.h"
#include "cli/ranks.h"
#include "cli/role_options.h"
#include "frame/prediction_names.h"
#include "stage/folds.h"
#include "stage/learner.h"

enum { MOST_AXES = 16, MOST_CANDIDATES = 100000, LONGEST_FLAG = 32 };

static LearnerSettings learner = LEARNER_DEFAULTS;
static const char *grid_path, *report_path;

static const Option SIGNED_OPTIONS[] = {
    {"signed", NULL, "regress on two class labels as -1 and +1, to serve as a classifier",
     .flag = &learner.training.is_signed},
    {0}};

static const Option WEIGHT_OPTIONS[] = {
    {"weight", "NAME",
     "multiply each row's loss by this column, and copy it to .fit_weight for the later stages; "
     "--ignore it at the head of the pipe",
     .text = LOOKED_UP},
    {"balanced", NULL,
     "weight the rows so that every class counts equally. The probabilities stay those for the "
     "table's own shares",
     .flag = &learner.training.is_balanced},
    {0}};

static const Option OFFSET_OPTIONS[] = {
    {"offset", "NAME",
     "add this column to the logarithm of the expected count, as R's glm does: it is the logarithm "
     "of an exposure. --ignore it at the head of the pipe",
     .text = LOOKED_UP},
    {0}};

static const Option LEARNER_OPTIONS[] = {
    {"cv", "K",
     "write out-of-fold predictions as .cv. A list of values for an option tunes it on "
     "these folds, or on 5; a .fold column takes precedence. Folds keep .by_group whole, and with "
     ".by_time each is predicted from the earlier ones. For krr and gp, loo leaves each row "
     "or group out, in closed form",
     .count = &learner.folds, .word_for_zero = "loo", .range = BETWEEN(2, 1e6)},
    {"as", "NAME",
     "write .NAME.pred, .NAME.cv and so on, which later learners leave alone, for blend. A saved "
     "model keeps the name",
     .text = &learner.name, .is_for_applying = true},
    {"grid", "FILE", "write each combination's cross-validated score", .text = &grid_path},
    {"report", "FILE", "write facts about the fit, as name and value", .text = &report_path},
    {"seed", "N", "for the folds, and whatever else is drawn", .count = &learner.seed,
     .range = SEEDS},
    {0}};

static Axis axis_of(const Given *list, const void *settings, const char *flag) {
    const Option *option = list->option;
    const void *field = option->count ? (const void *)option->count : option->number;
    return (Axis){.name = option->name,
                  .label = flag,
                  .offset = (size_t)((const char *)field - (const char *)settings),
                  .is_count = option->count != NULL,
                  .count = list->count,
                  .values = list->values,
                  .least = option->range.low,
                  .most = option->range.high};
}

// An axis for each option that was given several values.
static Grid given_grid(const Tool *tool, const void *settings) {
    static Axis axes[MOST_AXES];
    static char flags[MOST_AXES][LONGEST_FLAG];
    Grid grid = {.axes = axes};
    for (const Option *option = tool->options; option->name; option++) {
        const Given *list = option_given(option->name);
        if (!list || !list->values || list->count < 2)
            continue;
        snprintf(flags[grid.count], LONGEST_FLAG, "--%s", option->name);
        axes[grid.count] = axis_of(list, settings, flags[grid.count]);
        grid.count++;
        if (grid_size(&grid) > MOST_CANDIDATES)
            fail_usage("the lists make more than %d combinations; shorten them", MOST_CANDIDATES);
    }
    return grid;
}

static void check_usage(const ModelType *type, const void *settings) {
    options_exclude("load", "cv");
    options_exclude("load", "grid");
    options_exclude("load", "report");
    if (learner.folds == LEAVE_ONE_OUT &&
        (!type->leave_out || type->task(settings).kind != TASK_VALUES || option_given("centers") ||
         has_other_ranks()))
        fail_usage("--cv loo is for values, not classes or counts, fitted by an exact krr on one "
                   "rank or by gp with a named or composed kernel; give a number of folds");
    if (learner.name && !is_learner_name(learner.name))
        fail_usage("--as needs a name of 1 to %d letters, digits, _ and -, not '%.80s'",
                   LONGEST_LEARNER_NAME, learner.name);
    if (learner.training.is_signed && type->task(settings).kind == TASK_CLASSES &&
        !option_given("load"))
        fail_usage("--signed is for regression, and this fit is a classifier already");
    const bool fits_counts = type->task(settings).kind == TASK_COUNTS;
    if (learner.training.is_signed && fits_counts)
        fail_usage("--signed is for two labels, and this is a Poisson fit of counts");
    if (option_given("offset") && !fits_counts && !option_given("load"))
        fail_usage("--offset is for a Poisson fit of counts");
}

int learner_main(Tool *tool, const ModelType *type, const void *settings, void (*check)(void),
                 int argc, char **argv) {
    blas_correct_kernels(argv);
    if (type->regresses)
        tool_add_options(tool, SIGNED_OPTIONS);
    if (type->takes_weights || (type->variant && type->variant->takes_weights))
        tool_add_options(tool, WEIGHT_OPTIONS);
    if (type->takes_offset)
        tool_add_options(tool, OFFSET_OPTIONS);
    tool_add_options(tool, LEARNER_OPTIONS);
    fitter_start(tool, argc, argv);
    if (check)
        check();
    check_usage(model_type_for(type, settings), settings);
    ranks_join(model_type_for(type, settings)->runs_on_ranks);
    blas_reserve_buffers();
    memory_keep_freed();
    learner.model = settings;
    learner.grid = given_grid(tool, settings);
    learner.training.weight = option_names("--weight");
    learner.training.takes_weights = model_type_for(type, settings)->takes_weights;
    learner.training.offset = option_names("--offset");
    learner.training.recoder = given_recoder();
    learner.training.comm = ranks_comm();
    learner.scores_grid = grid_path != NULL;
    learner.grid_file = tool_output(grid_path);
    return fitter_run(tool, learner_stage(type), &learner, report_path);
}
