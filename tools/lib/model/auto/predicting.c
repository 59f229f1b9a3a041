// A stack's predictions for new rows.
#include "model/auto/stack.h"

#include "gp/auto/design.h"
#include "gp/auto/extrapolation.h"
#include "gp/auto/landing.h"
#include "numeric/array.h"

#include <string.h>

static double *part_scores(const Stack *stack, size_t part, const double *places, size_t rows,
                           double **variance) {
    if (part == PART_TREES)
        return bagged_trees_scores(&stack->trees, places, rows);
    if (part == PART_NETWORKS)
        return networks_scores(&stack->networks, places, rows);
    return family_scores(stack->kernels.families + part, &stack->train, places, rows, variance);
}

// The leader has weighed a set that recurs against the other rows, and the stack has not.
static void heed_copies(const Stack *stack, const double *places, size_t rows,
                        const double *of_leader, double *scores) {
    const TrainRows *train = &stack->train;
    const size_t outputs = train->outputs;
    size_t *set = landing_sets(train, places, rows, stack->trust_in_copies > 0);
    for (size_t i = 0; i < rows; i++)
        if (set[i] != NO_SET && train->recurs[set[i]])
            memcpy(scores + i * outputs, of_leader + i * outputs, outputs * sizeof *scores);
        else if (set[i] != NO_SET)
            draw_towards_set(train, set[i], stack->trust_in_copies, scores + i * outputs);
    FREE(set);
}

// At the edge of the train rows. `variance` is optional, and gets the leading member's.
static double *stacked_scores(const Stack *stack, const double *x, size_t rows, double **variance) {
    const size_t size = rows * stack->train.outputs, leader = stack->kernels.leader;
    const Stretch whole = progress_stretch();
    double *places = edge_places(&stack->train, x, rows),
           *scores = filled(size, stack->weights.bias);
    progress_part(whole, 0, 2);
    double *of_leader = part_scores(stack, leader, places, rows, variance);
    for (size_t part = 0; part < PARTS; part++) {
        if (part == leader || stack->weights.of[part] == 0)
            continue;
        progress_part(whole, PARTS + part, 2 * (size_t)PARTS);
        double *own = part_scores(stack, part, places, rows, NULL);
        add_multiple(scores, stack->weights.of[part], own, size);
        FREE(own);
    }
    add_multiple(scores, stack->weights.of[leader], of_leader, size);
    heed_copies(stack, places, rows, of_leader, scores);
    progress_narrow(whole, 1, 1);
    FREE(of_leader);
    FREE(places);
    return scores;
}

// The rows that are predicted, and what is wanted for them.
typedef struct {
    const double *x;
    size_t rows;
    bool wants_sd, is_latent;
} Request;

// Turns scores at the edge, and the member's variances, into values with their trends and sds.
static void finish_values(const TrainRows *train, const Member *member, double amplitude,
                          Request request, Values values) {
    double *trend_variance = extrapolate(member, train, request.x, request.rows, values.mean);
    const double noise = request.is_latent ? 0 : auto_prior_noise(&member->prior);
    for (size_t i = 0; i < request.rows; i++) {
        values.mean[i] = *train->base + train->unit * values.mean[i];
        if (values.sd)
            values.sd[i] = hypot(amplitude * sqrt(values.sd[i] + noise),
                                 train->unit * sqrt(trend_variance[i]));
    }
    FREE(trend_variance);
}

static void interpolate_between_levels(const Stack *stack, Request request, Values values) {
    const TrainRows *train = &stack->train;
    const Family *family = stack->kernels.families + STYLE_SMOOTH;
    double *places = edge_places(train, request.x, request.rows);
    bool *is_between = lies_between_levels(train, places, request.rows);
    Values smooth = {0};
    smooth.mean =
        family_scores(family, train, places, request.rows, request.wants_sd ? &smooth.sd : NULL);
    finish_values(train, family->members, stack->kernels.smooth_amplitude, request, smooth);
    for (size_t i = 0; i < request.rows; i++) {
        if (is_between[i])
            values.mean[i] = smooth.mean[i];
        if (is_between[i] && smooth.sd)
            values.sd[i] = smooth.sd[i];
    }
    FREE(smooth.mean);
    FREE(smooth.sd);
    FREE(is_between);
    FREE(places);
}

Values stack_predict_values(const Stack *stack, const double *x, size_t rows, bool wants_sd,
                            bool is_latent) {
    const Ensemble *kernels = &stack->kernels;
    const Request request = {.x = x, .rows = rows, .wants_sd = wants_sd, .is_latent = is_latent};
    const Stretch whole = progress_stretch();
    Values values = {0};
    values.mean = stacked_scores(stack, x, rows, wants_sd ? &values.sd : NULL);
    finish_values(&stack->train, ensemble_leader(kernels), kernels->amplitude, request, values);
    if (kernels->interpolates)
        interpolate_between_levels(stack, request, values);
    progress_narrow(whole, 0, 1);
    return values;
}

double *stack_predict_scores(const Stack *stack, const double *x, size_t rows) {
    const Stretch whole = progress_stretch();
    double *scores = stacked_scores(stack, x, rows, NULL);
    progress_narrow(whole, 0, 1);
    return scores;
}
