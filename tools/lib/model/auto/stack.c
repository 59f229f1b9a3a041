#include "model/auto/stack.h"

#include "gp/auto/landing.h"
#include "gp/auto/merging.h"
#include "gp/auto/outliers.h"
#include "numeric/array.h"

static const double KERNELS_SHARE = 0.7; // of the progress bar

static Status take_train_rows(const Data *data, size_t seed, Stack *stack) {
    Data merged = merge_copies(data, seed, &stack->train);
    const size_t n = merged.n;
    if (n >= FOLDS) {
        stack->outliers = data->classes ? 0 : winsorise_outliers(&merged, seed);
        train_rows_prepare(&stack->train, &merged);
    }
    data_free(&merged);
    if (n < FOLDS)
        return failure(NO_REMEDY,
                       "learning a kernel takes %d different train rows, and there are %zu", FOLDS,
                       n);
    return SUCCESS;
}

// The train rows and their folds, as the trees and the networks take them.
typedef struct {
    Data data;
    Folds folds;
    size_t *held_out; // a row of the data for each of the validation's rows
} BagRows;

static BagRows bag_rows_new(const TrainRows *train, const Validation *held) {
    const RowList all = {.count = train->n, .rows = first_numbers(train->n)};
    double *trials = train->classes ? COPY(double, train->shares, train->n * train->classes) : NULL;
    for (size_t i = 0; trials && i < train->n; i++)
        scale_by(trials + i * train->classes, train->search_weight[i], train->classes);
    size_t *set_of = NULL, *row_of = NEW(size_t, train->n);
    BagRows b = {.data = rows_of_sets(train, all, trials, &set_of), .folds = holdout_folds(train)};
    size_t *fold_of_set = b.folds.of_row;
    b.folds.of_row = gather_counts(fold_of_set, set_of, b.data.n);
    b.data.group = train->group ? gather_counts(train->group, set_of, b.data.n) : NULL;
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

static double *fit_trees(BaggedTrees *trees, const BagRows *b, const StackPlan *plan) {
    TreeSettings settings = bagged_trees_settings(&b->data, plan->kernels.seed);
    settings.rate /= (double)plan->tree_slowness;
    settings.trees *= plan->tree_slowness;
    return bagged_trees_fit(trees, &b->data, &b->folds, &settings);
}

static void fit_bags(Stack *stack, const StackPlan *plan, const Validation *held,
                     double *scores[PARTS]) {
    const size_t count = plan->networks.count > 0 ? 2 : 1;
    const Stretch whole = progress_stretch();
    BagRows b = bag_rows_new(&stack->train, held);
    for (size_t part = PART_TREES; part < PART_TREES + count; part++) {
        progress_part(whole, part - PART_TREES, count);
        double *all = part == PART_TREES
                          ? fit_trees(&stack->trees, &b, plan)
                          : networks_fit(&stack->networks, &b.data, &b.folds, &plan->networks);
        scores[part] = gather(all, stack->train.outputs, b.held_out, held->count);
        FREE(all);
    }
    bag_rows_free(&b);
}

static void free_part(Stack *stack, size_t part) {
    if (part == PART_TREES)
        bagged_trees_free(&stack->trees);
    else if (part == PART_NETWORKS)
        networks_free(&stack->networks);
    else
        family_free(stack->kernels.families + part);
}

static Status calibrate(Stack *stack, const Validation *held, double *const scores[PARTS]) {
    const TrainRows *train = &stack->train;
    double *stacked = filled(held->count * train->outputs, stack->weights.bias);
    for (size_t part = 0; part < PARTS; part++)
        if (scores[part])
            add_multiple(stacked, stack->weights.of[part], scores[part],
                         held->count * train->outputs);
    stack->trust_in_copies = trust_in_copies(train, (RowList){held->count, held->rows}, stacked);
    const Status status =
        train->classes ? SUCCESS : ensemble_calibrate(&stack->kernels, train, held, stacked);
    FREE(stacked);
    return status;
}

static Status complete(Stack *stack, const StackPlan *plan, const Validation *held) {
    Ensemble *kernels = &stack->kernels;
    double *scores[PARTS] = {0};
    for (Style style = 0; style < STYLES; style++)
        if (kernels->families[style].count > 0)
            scores[style] = family_scores_of(kernels->families + style, &stack->train,
                                             held->means[style], held->count);
    if (plan->tree_slowness > 0 && can_weigh_parts(&stack->train, held))
        fit_bags(stack, plan, held, scores);
    stack->weights = weigh_parts(&stack->train, held, scores);
    kernels->leader = stack->weights.of[STYLE_SMOOTH] > 0.5 ? STYLE_SMOOTH : STYLE_ROUGH;
    const Status status = calibrate(stack, held, scores);
    for (size_t part = 0; part < PARTS; part++) {
        if (stack->weights.of[part] == 0 && !gives_sd(kernels, part))
            free_part(stack, part);
        FREE(scores[part]);
    }
    return status;
}

Status stack_fit(Stack *stack, const Data *data, StackSettings settings, bool keeps_sd) {
    const Stretch whole = progress_stretch();
    progress_narrow(whole, 0, 0);
    Status status = take_train_rows(data, settings.seed, stack);
    if (status.failed)
        return status;
    const StackPlan plan = stack_plan(&stack->train, settings);
    const double kernels_share = settings.has_only_kernels ? 1 : KERNELS_SHARE;
    Validation held = {0};
    progress_narrow(whole, 0, kernels_share);
    status = ensemble_fit(&stack->kernels, &stack->train, &plan.kernels, &held);
    progress_narrow(whole, kernels_share, 1);
    if (!status.failed)
        status = complete(stack, &plan, &held);
    validation_free(&held);
    return status.failed ? status : ensemble_keep_sd(&stack->kernels, keeps_sd);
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
}

Status stack_restore(Stack *stack, bool keeps_sd) {
    const Status status = ensemble_restore(&stack->kernels, &stack->train);
    return status.failed ? status : ensemble_keep_sd(&stack->kernels, keeps_sd);
}

void stack_free(Stack *stack) {
    for (size_t part = 0; part < PARTS; part++)
        free_part(stack, part);
    train_rows_free(&stack->train);
}
