#include "model/auto/stack.h"

#include "base/jobs.h"
#include "gp/auto/calibration.h"
#include "gp/auto/landing.h"
#include "gp/auto/merging.h"
#include "gp/auto/outliers.h"
#include "numeric/array.h"

enum { MOST_ERRORS = 20000 }; // that the spread is learned from

// Where the progress bar stands once the parts have learned, and once the GPs are conditioned.
static const double LEARNED = 0.7, CONDITIONED = 0.85;

// The train rows and their folds, as the trees and the networks take them.
typedef struct {
    Data data;
    Folds folds;
    size_t *held_out; // a row of the data for each of the validation's rows
} BagRows;

// A fit in progress.
typedef struct {
    Stack *stack;
    StackSettings settings;
    StackOutputs outputs;
    StackPlan plan;
    Validation held;
    BagRows bag_rows;      // while the parts learn
    double *scores[PARTS]; // for the validation's rows
    double *trees_by_set;  // for values, where trees were fitted: each set's held-out score
} Stacking;

static Status take_train_rows(const Stacking *s, const Data *data) {
    Stack *stack = s->stack;
    const size_t seed = s->settings.seed;
    Data merged = merge_copies(data, seed, &stack->train);
    const size_t n = merged.n;
    if (n >= FOLDS) {
        stack->outliers =
            data->classes || s->settings.keeps_outliers ? 0 : winsorise_outliers(&merged, seed);
        train_rows_prepare(&stack->train, &merged);
    }
    data_free(&merged);
    if (n < FOLDS)
        return failure(NO_REMEDY,
                       "learning a kernel takes %d different train rows, and there are %zu", FOLDS,
                       n);
    return SUCCESS;
}

static BagRows bag_rows_new(const TrainRows *train, const Validation *held) {
    const RowList all = {.count = train->n, .rows = first_numbers(train->n)};
    double *trials = train->classes ? COPY(double, train->shares, train->n * train->classes) : NULL;
    for (size_t i = 0; trials && i < train->n; i++)
        scale_by(trials + i * train->classes, train->search_weight[i], train->classes);
    size_t *set_of = NULL, *row_of = NEW(size_t, train->n);
    BagRows b = {.data = rows_of_sets(train, all, trials, &set_of), .folds = holdout_folds(train)};
    size_t *fold_of_set = b.folds.of_row;
    b.folds.of_row = gather_counts(fold_of_set, set_of, b.data.n);
    b.data.group = gather_counts(train->group, set_of, b.data.n);
    b.data.time = train->period ? gather_counts(train->cluster, set_of, b.data.n) : NULL;
    for (size_t i = 0; i < b.data.n; i++)
        row_of[set_of[i]] = i;
    b.held_out = gather_counts(row_of, held->rows, held->count);
    FREE(fold_of_set);
    FREE(row_of);
    FREE(set_of);
    FREE(trials);
    FREE(all.rows);
    return b;
}

static void bag_rows_free(BagRows *b) {
    data_free(&b->data);
    FREE(b->folds.of_row);
    FREE(b->held_out);
}

static void fit_trees(Stacking *s) {
    const TrainRows *train = &s->stack->train;
    const BagRows *b = &s->bag_rows;
    TreeSettings settings = bagged_trees_settings(&b->data, s->settings.seed);
    settings.rate /= (double)s->plan.tree_slowness;
    settings.trees *= s->plan.tree_slowness;
    Folds folds = b->folds;
    if (!folds.look_forward)
        folds.count = min_size(folds.count, max_size(s->plan.tree_folds, s->held.holdouts));
    double *all = bagged_trees_fit(&s->stack->trees, &b->data, &folds, &settings);
    s->scores[PART_TREES] = gather(all, train->outputs, b->held_out, s->held.count);
    if (!train->classes)
        s->trees_by_set = COPY(double, all, train->n);
    FREE(all);
}

static void fit_networks(Stacking *s) {
    const BagRows *b = &s->bag_rows;
    double *all = networks_fit(&s->stack->networks, &b->data, &b->folds, &s->plan.networks);
    s->scores[PART_NETWORKS] = gather(all, s->stack->train.outputs, b->held_out, s->held.count);
    FREE(all);
}

static void search_kernels(Stacking *s) {
    ensemble_search(&s->stack->kernels, &s->stack->train, &s->plan.kernels);
}

// The trees come last, since theirs are the shortest jobs to fill the gaps with.
static void learn_part(void *context, size_t number) {
    Stacking *s = context;
    const bool has_networks = s->plan.networks.count > 0;
    (number == 0 ? search_kernels : number == 1 && has_networks ? fit_networks : fit_trees)(s);
}

static void learn_parts(Stacking *s) {
    const TrainRows *train = &s->stack->train;
    if (s->plan.tree_slowness == 0 || !can_weigh_parts(train, &s->held)) {
        search_kernels(s);
        return;
    }
    s->bag_rows = bag_rows_new(train, &s->held);
    run_jobs(learn_part, s, s->plan.networks.count > 0 ? 3 : 2, true);
    bag_rows_free(&s->bag_rows);
}

static void free_part(Stack *stack, size_t part) {
    if (part == PART_TREES)
        bagged_trees_free(&stack->trees);
    else if (part == PART_NETWORKS)
        networks_free(&stack->networks);
    else
        family_free(stack->kernels.families + part);
}

// In time the band takes the wider of the backtest and leave-one-out. The trend's variance alone
// may cover the backtest, but a later row is no easier to predict than one amid the others.
static void calibrate_band(const Stacking *s, const Errors *errors, const double *factor,
                           const double *stacked) {
    Stack *stack = s->stack;
    const TrainRows *train = &stack->train;
    double *of_set = filled(train->n, 1), *z = NEW(double, errors->count);
    for (size_t i = 0; i < errors->count; i++) {
        of_set[errors->set[i]] = factor[i];
        z[i] = fabs(errors->error[i]) / (factor[i] * sqrt(errors->variance[i]));
    }
    const double least =
        train->period ? train->unit * band_half_width(z, NULL, errors->count) / NORMAL_95 : 0;
    stack->kernels.amplitude = fmax(
        calibrate_amplitude(ensemble_leader(&stack->kernels), train, &s->held, stacked, of_set),
        least);
    FREE(z);
    FREE(of_set);
}

// `own` is zeroed if there is no sd.
static Values held_out_values(const Stack *stack, const Errors *errors, RowSpreads own) {
    const TrainRows *train = &stack->train;
    const size_t n = train->user_rows;
    size_t *place = errors_of_rows(errors, train);
    const Values values = {.mean = gather(errors->mean, 1, place, n),
                           .sd = gather(own.factor, 1, place, n),
                           .median = gather(own.shift, 1, place, n)};
    for (size_t i = 0; i < n; i++) {
        values.mean[i] = *train->base + train->unit * values.mean[i];
        if (!own.factor)
            continue;
        values.sd[i] *= stack->kernels.amplitude * sqrt(errors->variance[place[i]]);
        values.median[i] = values.mean[i] + train->unit * values.median[i];
    }
    FREE(place);
    return values;
}

static Status learn_from_errors(const Stacking *s, const double *stacked) {
    Stack *stack = s->stack;
    Member *leader = ensemble_leader(&stack->kernels);
    const Status status = posterior_fit(&leader->posterior, NEED_LEAVE_OUT);
    if (status.failed)
        return status;
    const HeldOutScores scores = {.held = &s->held,
                                  .stacked = stacked,
                                  .trees = s->trees_by_set,
                                  .trees_weight = stack->weights.of[PART_TREES]};
    Values *held_out = s->outputs.held_out;
    Errors errors = errors_new(leader, &stack->train, scores, held_out ? SIZE_MAX : MOST_ERRORS);
    RowSpreads own = {0};
    if (s->outputs.keeps_sd) {
        own = spread_fit(&stack->spread, &stack->train, &errors, s->settings.seed);
        calibrate_band(s, &errors, own.factor, stacked);
    }
    if (held_out)
        *held_out = held_out_values(stack, &errors, own);
    FREE(own.factor);
    FREE(own.shift);
    errors_free(&errors);
    return SUCCESS;
}

static Status calibrate(const Stacking *s) {
    Stack *stack = s->stack;
    const Validation *held = &s->held;
    const size_t size = held->count * stack->train.outputs;
    double *stacked = filled(size, stack->weights.bias);
    for (size_t part = 0; part < PARTS; part++)
        if (s->scores[part])
            add_multiple(stacked, stack->weights.of[part], s->scores[part], size);
    stack->trust_in_copies =
        trust_in_copies(&stack->train, (RowList){held->count, held->rows}, stacked);
    const Status status =
        s->outputs.keeps_sd || s->outputs.held_out ? learn_from_errors(s, stacked) : SUCCESS;
    FREE(stacked);
    return status;
}

static Status complete(Stacking *s) {
    Stack *stack = s->stack;
    Ensemble *kernels = &stack->kernels;
    const Validation *held = &s->held;
    for (Style style = 0; style < STYLES; style++)
        if (kernels->families[style].count > 0)
            s->scores[style] = family_scores_of(kernels->families + style, &stack->train,
                                                held->means[style], held->count);
    stack->weights = weigh_parts(&stack->train, held, s->scores);
    kernels->leader = stack->weights.of[STYLE_SMOOTH] > 0.5 ? STYLE_SMOOTH : STYLE_ROUGH;
    const Status status = calibrate(s);
    for (size_t part = 0; part < PARTS; part++)
        if (stack->weights.of[part] == 0 && !gives_sd(kernels, part))
            free_part(stack, part);
    return status;
}

Status stack_fit(Stack *stack, const Data *data, StackSettings settings, StackOutputs outputs) {
    Stacking s = {.stack = stack, .settings = settings, .outputs = outputs};
    const Stretch whole = progress_stretch();
    progress_narrow(whole, 0, 0);
    Status status = take_train_rows(&s, data);
    if (status.failed)
        return status;
    s.plan = stack_plan(&stack->train, settings);
    s.held = ensemble_start(&stack->kernels, &stack->train, &s.plan.kernels);
    progress_narrow(whole, 0, LEARNED);
    learn_parts(&s);
    progress_narrow(whole, LEARNED, CONDITIONED);
    status = ensemble_condition(&stack->kernels, &stack->train, &s.held);
    progress_narrow(whole, CONDITIONED, 1);
    if (!status.failed)
        status = complete(&s);
    for (size_t part = 0; part < PARTS; part++)
        FREE(s.scores[part]);
    FREE(s.trees_by_set);
    validation_free(&s.held);
    return status.failed ? status : ensemble_keep_sd(&stack->kernels, outputs.keeps_sd);
}

// Format 2 has the rough family alone.
void stack_store(Archive *file, Stack *stack, size_t p, size_t classes) {
    ensemble_store(file, &stack->kernels, &stack->train, p, classes);
    if (file->version < 3) {
        stack->weights.of[STYLE_ROUGH] = 1;
        return;
    }
    store_number(file, "bias", &stack->weights.bias);
    store_number(file, "trust-in-copies", &stack->trust_in_copies);
    archive_check(file, stack->trust_in_copies >= 0, "trust-in-copies");
    for (size_t part = 0; part < PARTS; part++) {
        store_number(file, part_name(part), stack->weights.of + part);
        if (stack->weights.of[part] == 0)
            continue;
        if (part == PART_TREES)
            bagged_trees_store(file, &stack->trees, p, classes);
        else if (part == PART_NETWORKS)
            networks_store(file, &stack->networks, p, classes);
        else
            archive_check(file, stack->kernels.families[part].count > 0, part_name(part));
    }
    spread_store(file, &stack->spread, p);
}

Status stack_restore(Stack *stack, bool keeps_sd) {
    const Status status = ensemble_restore(&stack->kernels, &stack->train);
    return status.failed ? status : ensemble_keep_sd(&stack->kernels, keeps_sd);
}

void stack_free(Stack *stack) {
    for (size_t part = 0; part < PARTS; part++)
        free_part(stack, part);
    spread_free(&stack->spread);
    train_rows_free(&stack->train);
}
