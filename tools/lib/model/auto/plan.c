#include "model/auto/plan.h"

#include "numeric/array.h"

// The work at an effort of 1. An exact posterior takes cubic time, so its members grow fewer with
// the rows.
typedef struct {
    size_t most_rows;
    size_t members, batch_rows, steps;
    double looseness;
    size_t networks, width;
    double epochs; // on 1,000 rows; more rows take fewer
    size_t tree_folds;
    double vecchia; // a factor on its inducing points and neighbours
} Tier;

// clang-format off
static const Tier TIERS[] = {
    // rows          members batch steps looseness networks width epochs folds Vecchia
    {300,            4,      400,  50,   1,        0,       0,    0,     5,    1},
    {2500,           6,      400,  50,   1,        10,      96,   60,    5,    1},
    {3500,           4,      400,  70,   2,        6,       96,   60,    5,    1},
    {6000,           2,      400,  90,   2,        4,       96,   60,    5,    1},
    {8500,           1,      500,  90,   2,        4,       96,   60,    5,    1},
    {LARGEST_SINGLE, 1,      450,  90,   2,        2,       96,   60,    5,    1},
    {20000,          1,      500,  100,  2,        2,       96,   80,    5,    1},
    {45000,          1,      550,  110,  2,        2,       96,   80,    5,    1},
    {200000,         1,      700,  120,  2,        2,       128,  90,    5,    1},
    {500000,         1,      700,  120,  2,        2,       128,  90,    3,    0.66},
    {SIZE_MAX,       1,      700,  120,  2,        2,       128,  90,    2,    0.49},
};
// clang-format on

enum { ROWS_A_FEATURE = 2 }; // that networks need

static const double EPOCHS_POWER = -0.35;
static const double DEEP_GROWTH = 1.5; // in width and epochs, for half as many networks

// Factors on a tier's work, and the sizes of an approximate posterior.
typedef struct {
    size_t least_members;
    double members, batch_rows, steps;
    size_t networks, tree_slowness;
    bool deepens; // the networks of a table too large for an exact posterior
    VecchiaSizes vecchia;
} Effort;

// clang-format off
static const Effort EFFORTS[MOST_EFFORT] = {
    // least members batch steps networks slowness deepens Vecchia's
    {1,      1,      1,    1,    1,       1,       false,  {200, 15, 47, 2000}},
    {2,      1.3,    1.25, 1.25, 2,       2,       true,   {300, 15, 47, 2000}},
    {4,      2.5,    1.4,  1.25, 4,       2,       true,   {400, 15, 63, 3000}},
};
// clang-format on

static size_t scaled(size_t count, double factor) {
    return (size_t)round((double)count * factor);
}

static EnsemblePlan plan_kernels(const Tier *tier, const Effort *effort, size_t rows, size_t seed) {
    VecchiaSizes vecchia = effort->vecchia;
    vecchia.inducing = scaled(vecchia.inducing, tier->vecchia);
    vecchia.conditioning = scaled(vecchia.conditioning, tier->vecchia);
    vecchia.neighbors = scaled(vecchia.neighbors, tier->vecchia);
    vecchia.patience = scaled(vecchia.patience, square(tier->vecchia));
    return (EnsemblePlan){
        .members = max_size(scaled(tier->members, effort->members), effort->least_members),
        .steps = scaled(tier->steps, effort->steps),
        .batch_rows = scaled(tier->batch_rows, effort->batch_rows),
        .looseness = tier->looseness,
        .sizes = sizes_for(rows, vecchia),
        .seed = seed};
}

static NetworkSettings plan_networks(const Tier *tier, const Effort *effort, size_t rows,
                                     size_t seed) {
    const bool is_deep = effort->deepens && rows > LARGEST_SINGLE;
    const double epochs = tier->epochs * pow((double)rows / 1000, EPOCHS_POWER),
                 growth = is_deep ? DEEP_GROWTH : 1;
    return (NetworkSettings){.count = tier->networks * effort->networks / (is_deep ? 2 : 1),
                             .width = scaled(tier->width, growth),
                             .layers = is_deep ? 3 : 2,
                             .epochs = (size_t)ceil(epochs * growth),
                             .seed = seed};
}

StackPlan stack_plan(const TrainRows *train, StackSettings settings) {
    const Effort *effort = EFFORTS + settings.effort - 1;
    const Tier *tier = TIERS;
    while (train->n > tier->most_rows)
        tier++;
    StackPlan plan = {.kernels = plan_kernels(tier, effort, train->n, settings.seed)};
    if (settings.has_only_kernels)
        return plan;
    plan.tree_slowness = effort->tree_slowness;
    plan.tree_folds = tier->tree_folds;
    // In time, a network would have to be fitted again to all the rows, with none left to stop on.
    if (tier->networks > 0 && !train->period && train->n >= ROWS_A_FEATURE * train->knots.p) {
        plan.networks = plan_networks(tier, effort, train->n, settings.seed);
        plan.networks.count =
            max_size(plan.networks.count, holdouts_for(train, plan.kernels.members));
    }
    return plan;
}
