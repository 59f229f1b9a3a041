#include "solve/subgradient.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/message.h"
#include "numeric/random.h"
#include "solve/hinge_bound.h"
#include "solve/subgradient_simd.h"

// Only between runs does the order change and w return to its ball, so a short table has short
// runs.
enum { FEWEST_RUNS = 512 };

// Values and rates are capped at this, so that their products stay finite in single precision.
static const double LARGEST_VALUE = 1e12;

// No penalty pulls the bias back from where its first long steps throw it, and w grows to match. So
// it shrinks as w does until the steps are this short, or a quarter of them are taken.
static const double SHORT_STEP = 0.1;

// However little the features matter, the bias has to reach a margin, which is 1 away.
static const double LEAST_BIAS_RATE = 1;

// No standardised feature has a greater sd than this, even within a fold.
static const double WIDEST_SCALED = 1.25;
// In terms of λ × steps / a feature's variance: below the first its steps never get short enough,
// and by the second they have settled.
static const double UNSETTLED = 4, SETTLED = 32;

// A wide feature's steps of 1/(λt) would be far too long to the end. So on a table that has one,
// each feature's penalty is raised to the least under which its steps settle. That costs the
// objective a share that falls as 1/steps, as the steps' own error does.
static double *penalties_for(DescentPlan plan, const Data *data, const RobustStats *stats) {
    const double steps = (double)data->n * (double)plan.epochs;
    double *penalty = filled(data->p, plan.lambda), widest = 0;
    for (size_t d = 0; d < data->p; d++)
        widest = fmax(widest, stats[d].inliers.sd);
    const bool is_too_wide =
        widest > WIDEST_SCALED && plan.lambda * steps < UNSETTLED * square(widest);
    for (size_t d = 0; is_too_wide && d < data->p; d++)
        penalty[d] = fmax(plan.lambda, square(stats[d].inliers.sd) * SETTLED / steps);
    return penalty;
}

static void put_row(Run *run, size_t r, const double *x, const double *center, size_t p,
                    const double *scale) {
    for (size_t d = 0; d < p; d++) {
        const double value = run->sign.at[r] * scale[d] * (x[d] - center[d]);
        run->x[d / OCTET][r][d % OCTET] =
            (float)(fabs(value) < LARGEST_VALUE ? value : copysign(LARGEST_VALUE, value));
    }
}

// The bias steps as the weight of a typical feature does, so the path is the same in any units.
// Each feature counts by its variance, so that nearly constant ones do not slow the bias.
static double bias_rate_of(const RobustStats *stats, const double *penalty, size_t p) {
    double total = 0, squares = 0;
    for (size_t d = 0; d < p; d++) {
        const double rate = fmin(square(stats[d].inliers.sd / sqrt(penalty[d])), LARGEST_VALUE);
        total += rate;
        squares += square(rate);
    }
    return total > 0 ? fmax(squares / total, LEAST_BIAS_RATE) : LEAST_BIAS_RATE;
}

// The rows go into the runs in the given order.
static Descent descent_new(DescentPlan plan, const Data *data, const double *center,
                           const RobustStats *stats, const double *penalty, const size_t *order) {
    const size_t n = data->n, p = data->p, octets = (p + OCTET - 1) / OCTET;
    const size_t per_run = min_size(RUN_ROWS, 1 + n / FEWEST_RUNS);
    const size_t run_count = (n + per_run - 1) / per_run;
    const double mean_weight = sum(data->weight, n) / (double)n;
    const double steps = (double)n * (double)plan.epochs, rate = bias_rate_of(stats, penalty, p);
    memory_require((double)run_count * (double)run_size(octets), "centring the features",
                   USE_FEWER_ROWS);
    const Descent descent = {.rows = n,
                             .rows_per_run = per_run,
                             .run_count = run_count,
                             .octets = octets,
                             .runs = allocate_aligned(run_count, run_size(octets)),
                             .bias_rate = (float)rate,
                             .unsettled = fmin(rate / SHORT_STEP, steps / 4),
                             .v = allocate_aligned(octets * OCTET, sizeof(double)),
                             .rounded = allocate_aligned(octets, sizeof(Octet)),
                             .burn_in = steps / 2,
                             .total = allocate_aligned(octets * OCTET, sizeof(double))};
    double *scale = NEW(double, p);
    for (size_t d = 0; d < p; d++)
        scale[d] = 1 / sqrt(penalty[d]);
    RunPrepare *prepare = SIMD_PICK(run_prepare);
#pragma omp parallel for if (deserves_threads(n, p))
    for (size_t k = 0; k < run_count; k++) {
        Run *run = run_at(&descent, k);
        for (size_t r = 0; r < rows_in_run(&descent, k); r++) {
            const size_t i = order[k * per_run + r];
            run->sign.at[r] = (float)data->y[i];
            run->weight.at[r] = (float)(data->weight[i] / mean_weight);
            put_row(run, r, data->x + i * p, center, p, scale);
        }
        prepare(run, octets);
    }
    FREE(scale);
    return descent;
}

static void descent_free(Descent *descent) {
    FREE(descent->runs);
    FREE(descent->v);
    FREE(descent->rounded);
    FREE(descent->total);
}

static size_t common_divisor(size_t a, size_t b) {
    while (b > 0) {
        const size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

// A shuffle would take longer than an epoch's steps. So the rows are shuffled once, and each epoch
// goes round their runs from a random start, by a random stride that meets every one.
static void run_epochs(Descent *descent, size_t epochs, Random *random) {
    const size_t count = descent->run_count;
    for (size_t epoch = 0; epoch < epochs; epoch++) {
        progress("stepping", (double)epoch / (double)epochs);
        size_t stride = random_below(random, count);
        while (common_divisor(count, stride) != 1)
            stride = random_below(random, count);
        SIMD_PICK(descent_epoch)(descent, random_below(random, count), stride);
    }
}

// Each row's weight, times the share of its visits on which it was inside the margin, over n.
static double *dual_point(const Descent *descent, const size_t *order) {
    double *alpha = NEW(double, descent->rows);
    for (size_t k = 0; k < descent->run_count; k++) {
        const Run *run = run_at(descent, k);
        for (size_t r = 0; r < rows_in_run(descent, k); r++)
            alpha[*order++] = run->violations.at[r] / descent->t * run->weight.at[r];
    }
    return alpha;
}

double subgradient_descend(DescentPlan plan, const Data *data, const double *center, double *w) {
    Random *random = random_new(plan.seed);
    size_t *order = random_permutation(random, data->n);
    RobustStats *stats = data_robust_stats(data);
    double *penalty = penalties_for(plan, data, stats);
    Descent descent = descent_new(plan, data, center, stats, penalty, order);
    run_epochs(&descent, plan.epochs, random);
    for (size_t d = 0; d < data->p; d++)
        w[d] = descent.total[d] / descent.kept / sqrt(penalty[d]);
    double *alpha = dual_point(&descent, order);
    double bound = hinge_dual_bound(data, center, alpha, plan.lambda);
    if (largest(penalty, data->p) > plan.lambda) { // α is then for another problem
        hinge_balance(data, center, plan.lambda, alpha);
        bound = fmax(bound, hinge_dual_bound(data, center, alpha, plan.lambda));
    }
    FREE(stats);
    FREE(penalty);
    FREE(alpha);
    FREE(order);
    descent_free(&descent);
    random_free(random);
    return bound;
}
