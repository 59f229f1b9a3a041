// A stack's predictions for new rows.
#include "model/auto/stack.h"

#include "base/jobs.h"
#include "gp/auto/design.h"
#include "gp/auto/extrapolation.h"
#include "gp/auto/landing.h"
#include "numeric/array.h"

#include <string.h>

enum { FEWEST_SHARED = 100 }; // rows, for which the parts go side by side

typedef struct {
    const Stack *stack;
    const double *places;
    size_t rows;
    double **variance; // optional, for the leader's
    double *scores[PARTS];
} Scoring;

static void score_part(void *context, size_t part) {
    Scoring *s = context;
    const Stack *stack = s->stack;
    const bool leads = part == stack->kernels.leader;
    if (!leads && stack->weights.of[part] == 0)
        return;
    if (part == PART_TREES)
        s->scores[part] = bagged_trees_scores(&stack->trees, s->places, s->rows);
    else if (part == PART_NETWORKS)
        s->scores[part] = networks_scores(&stack->networks, s->places, s->rows);
    else
        s->scores[part] = family_scores(stack->kernels.families + part, &stack->train, s->places,
                                        s->rows, leads ? s->variance : NULL);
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
static double *stacked_scores(const Stack *stack, const double *places, size_t rows,
                              double **variance) {
    const size_t size = rows * stack->train.outputs;
    const Stretch whole = progress_stretch();
    Scoring s = {.stack = stack, .places = places, .rows = rows, .variance = variance};
    run_jobs(score_part, &s, PARTS, rows >= FEWEST_SHARED);
    double *scores = filled(size, stack->weights.bias);
    for (size_t part = 0; part < PARTS; part++)
        if (s.scores[part])
            add_multiple(scores, stack->weights.of[part], s.scores[part], size);
    heed_copies(stack, places, rows, s.scores[stack->kernels.leader], scores);
    progress_narrow(whole, 1, 1);
    for (size_t part = 0; part < PARTS; part++)
        FREE(s.scores[part]);
    return scores;
}

// The rows that are predicted, and what is wanted for them.
typedef struct {
    const double *x, *places; // the places are at the edge of the train rows
    size_t rows;
    bool wants_sd, is_latent;
} Request;

// Which member gives the sd and the trends, and what is made of its sd.
typedef struct {
    const Member *member;
    double amplitude;
    const Spread *spread;
} Band;

// `variance` is the member's.
static void add_band(const TrainRows *train, Band band, Request request, const double *variance,
                     Values *values) {
    const double noise = auto_prior_noise(&band.member->prior);
    double *noisy = filled(request.rows, noise);
    add_multiple(noisy, 1, variance, request.rows);
    const RowSpreads own =
        spread_predict(band.spread, &train->knots, request.places, noisy, request.rows);
    values->sd = own.factor;
    values->median = own.shift;
    for (size_t i = 0; i < request.rows; i++) {
        const double sd = own.factor[i] * sqrt(request.is_latent ? variance[i] : noisy[i]);
        values->sd[i] = hypot(band.amplitude * sd, values->trend_sd[i]);
        values->median[i] = values->mean[i] + train->unit * own.shift[i];
    }
    FREE(noisy);
}

// Turns scores at the edge into values with their trends. `variance` is optional.
static Values values_of(const TrainRows *train, Band band, Request request, const double *scores,
                        const double *variance) {
    Values values = {.mean = COPY(double, scores, request.rows)};
    values.trend_sd = extrapolate(band.member, train, request.x, request.rows, values.mean);
    for (size_t i = 0; i < request.rows; i++) {
        values.mean[i] = *train->base + train->unit * values.mean[i];
        values.trend_sd[i] = train->unit * sqrt(values.trend_sd[i]);
    }
    if (variance)
        add_band(train, band, request, variance, &values);
    return values;
}

static void values_free(Values *values) {
    FREE(values->mean);
    FREE(values->sd);
    FREE(values->median);
    FREE(values->trend_sd);
}

static void interpolate_between_levels(const Stack *stack, Request request, Values values) {
    const TrainRows *train = &stack->train;
    const Family *family = stack->kernels.families + STYLE_SMOOTH;
    bool *is_between = lies_between_levels(train, request.places, request.rows);
    double *variance = NULL, *scores = family_scores(family, train, request.places, request.rows,
                                                     request.wants_sd ? &variance : NULL);
    static const Spread EVEN;
    const Band band = {family->members, stack->kernels.smooth_amplitude, &EVEN};
    Values smooth = values_of(train, band, request, scores, variance);
    for (size_t i = 0; i < request.rows; i++) {
        if (is_between[i])
            values.mean[i] = smooth.mean[i];
        if (is_between[i] && smooth.sd && values.sd) {
            values.sd[i] = smooth.sd[i];
            values.median[i] = smooth.median[i];
        }
    }
    values_free(&smooth);
    FREE(scores);
    FREE(variance);
    FREE(is_between);
}

Values stack_predict_values(const Stack *stack, const double *x, size_t rows, bool wants_sd,
                            bool is_latent) {
    const Ensemble *kernels = &stack->kernels;
    const Stretch whole = progress_stretch();
    double *places = edge_places(&stack->train, x, rows), *variance = NULL;
    double *scores = stacked_scores(stack, places, rows, wants_sd ? &variance : NULL);
    const Request request = {
        .x = x, .places = places, .rows = rows, .wants_sd = wants_sd, .is_latent = is_latent};
    const Band band = {ensemble_leader(kernels), kernels->amplitude, &stack->spread};
    const Values values = values_of(&stack->train, band, request, scores, variance);
    if (kernels->interpolates)
        interpolate_between_levels(stack, request, values);
    progress_narrow(whole, 0, 1);
    FREE(scores);
    FREE(variance);
    FREE(places);
    return values;
}

double *stack_predict_scores(const Stack *stack, const double *x, size_t rows) {
    const Stretch whole = progress_stretch();
    double *places = edge_places(&stack->train, x, rows);
    double *scores = stacked_scores(stack, places, rows, NULL);
    progress_narrow(whole, 0, 1);
    FREE(places);
    return scores;
}
