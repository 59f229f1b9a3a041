#include "learn/hyper.h"

#include "base/memory.h"
#include "base/message.h"
#include "learn/evidence.h"
#include "learn/neighborhoods.h"
#include "numeric/array.h"
#include "numeric/optimize.h"
#include "numeric/random.h"

#include <string.h>

enum {
    PILOT_ROWS = 400,
    LARGEST_EXACT = 3000,
    METRIC_ROWS = 1500,
    NEIGHBORHOOD_ROWS = 700,
    MOST_NEIGHBORHOODS = 32,
    MOST_EVALUATIONS = 200,
};

// The search runs over logarithms relative to the data's own scale, so units do not matter.
// x[0] is the amplitude. Then comes one length scale for all features, or one for each.
typedef struct {
    const Data *data;
    Evidence evidence;
    double *origin; // θ at x = 0
    double *x, *theta, *gradient;
    size_t dimension;
    double rows, best; // in the present stage
    Hyper found;
} Climb;

static void place(const Climb *climb, const double *x) {
    for (size_t i = 0; i <= climb->data->p; i++)
        climb->theta[i] = climb->origin[i] + x[min_size(i, climb->dimension - 1)];
}

// Less the log likelihood, over √rows: that makes L-BFGS's first step of a sensible length.
static double objective(const double *x, double *gradient, void *context) {
    Climb *climb = context;
    const double unit = sqrt(climb->rows);
    progress("learning hyper-parameters", 1 - exp(-(double)climb->found.evaluations++ / 60));
    place(climb, x);
    const double value = evidence_at(&climb->evidence, climb->theta, climb->gradient);
    memset(gradient, 0, climb->dimension * sizeof *gradient);
    for (size_t i = 0; i <= climb->data->p; i++)
        gradient[min_size(i, climb->dimension - 1)] -= climb->gradient[i] / unit;
    if (value > climb->best) {
        climb->best = climb->found.log_likelihood = value;
        climb->found.variance = climb->evidence.variance;
        memcpy(climb->x, x, climb->dimension * sizeof *x);
    }
    return -value / unit;
}

// Climbs from `start` until a step gains less than `tolerance` nats. The best point of the stage
// stays in climb->x.
static bool ascend(Climb *climb, const double *start, double tolerance) {
    const size_t n = climb->dimension;
    double *lower = filled(n, log(1e-4)), *upper = filled(n, log(1e4)), *x = COPY(double, start, n);
    lower[0] = log(1e-5);
    upper[0] = climb->data->classes ? log(1e5) : log(1e9);
    const Search search = {n, lower, upper, tolerance / sqrt(climb->rows), MOST_EVALUATIONS};
    const bool converged = minimize(objective, climb, search, x).converged;
    free(lower);
    free(upper);
    free(x);
    return converged;
}

static void begin_stage(Climb *climb) {
    evidence_clear(&climb->evidence);
    climb->rows = 0;
    climb->best = -INFINITY;
}

static void add_block(Climb *climb, const size_t *rows, size_t count) {
    evidence_add(&climb->evidence, climb->data, rows, count);
    climb->rows += (double)count;
}

static void use_sample(Climb *climb, size_t most, Random *random) {
    const size_t count = min_size(most, climb->data->n);
    size_t *rows = random_subset(random, climb->data->n, count);
    begin_stage(climb);
    add_block(climb, rows, count);
    free(rows);
}

static double *lengthscales(const Climb *climb) {
    double *lengthscale = NEW(double, climb->data->p);
    place(climb, climb->x);
    for (size_t d = 0; d < climb->data->p; d++)
        lengthscale[d] = exp(climb->theta[1 + d]);
    return lengthscale;
}

static void use_neighborhoods(Climb *climb, Random *random) {
    const size_t n = climb->data->n, groups = n / NEIGHBORHOOD_ROWS;
    const size_t used = min_size(groups, MOST_NEIGHBORHOODS);
    double *lengthscale = lengthscales(climb);
    size_t *order = neighborhood_order(climb->data, lengthscale, groups);
    size_t *chosen = random_subset(random, groups, used);
    begin_stage(climb);
    for (size_t k = 0; k < used; k++) {
        const size_t first = chosen[k] * n / groups;
        add_block(climb, order + first, (chosen[k] + 1) * n / groups - first);
    }
    free(lengthscale);
    free(order);
    free(chosen);
}

// The origin has length scales of the size of the data, and a prior variance of about 1.
static void find_origin(const Climb *climb, bool ard) {
    const Data *data = climb->data;
    const Kernel *kernel = &climb->evidence.kernel;
    double spread = 0;
    for (size_t d = 0; d < data->p; d++) {
        const Moments m = moments(data->x + d, data->n, data->p);
        climb->origin[1 + d] = m.sd > 0 ? log(m.sd * sqrt((double)data->p)) : 0;
        spread = hypot(spread, kernel_is_stationary(kernel) ? m.sd : hypot(m.sd, m.mean));
    }
    const double size = spread > 0 ? log(spread) : 0;
    for (size_t d = 0; d < data->p && !ard; d++)
        climb->origin[1 + d] = kernel->kind == KERNEL_LINEAR ? 0 : size;
    climb->origin[0] = kernel->kind == KERNEL_LINEAR ? -2 * size : 0;
}

// The likelihood often has a second peak that calls everything noise, hence several starts.
static void run_pilot(Climb *climb, double gamma, double amplitude) {
    static const double SCALES[] = {1, 0.1};
    const double first = isnan(amplitude) ? 1 : log(amplitude) - climb->origin[0];
    for (size_t s = 0; s < LENGTH(SCALES); s++)
        ascend(climb, (double[]){first, log(SCALES[s])}, 0.01);
    if (!isnan(gamma))
        ascend(climb, (double[]){first, -log(2 * gamma) / 2 - climb->origin[1]}, 0.01);
}

// A thin sample cannot see structure finer than its spacing, but one dense neighbourhood can.
// Returns its best point, with a place for every feature.
static double *run_close_pilot(Climb *climb) {
    const size_t n = climb->data->n, groups = max_size(1, n / PILOT_ROWS);
    double *lengthscale = lengthscales(climb);
    size_t *order = neighborhood_order(climb->data, lengthscale, groups);
    begin_stage(climb);
    add_block(climb, order + groups / 2 * n / groups, n / groups);
    ascend(climb, (double[]){1, log(0.02)}, 0.5);
    double *found = filled(climb->data->p + 1, climb->x[1]);
    found[0] = climb->x[0];
    free(lengthscale);
    free(order);
    return found;
}

// Whether the point is higher than any so far in this stage.
static bool is_higher(Climb *climb, const double *x) {
    const double before = climb->best;
    double *gradient = NEW(double, climb->dimension);
    objective(x, gradient, climb);
    free(gradient);
    return climb->best > before;
}

Hyper hyper_learn(const Data *data, const Kernel *kernel, double variance, double noise, bool ard,
                  size_t seed) {
    const size_t p = data->p;
    double *arrays = NEW(double, 4 * (p + 1));
    Climb climb = {.data = data,
                   .evidence.kernel = *kernel,
                   .origin = arrays,
                   .x = arrays + (p + 1),
                   .theta = arrays + 2 * (p + 1),
                   .gradient = arrays + 3 * (p + 1),
                   .dimension = 2};
    climb.evidence.kernel.gamma = 0.5;
    find_origin(&climb, ard);
    Random *random = random_new(seed);
    double *close_up = run_close_pilot(&climb);
    use_sample(&climb, PILOT_ROWS, random);
    run_pilot(&climb, kernel->gamma, data->classes ? variance : variance / noise);
    for (; ard && climb.dimension <= p; climb.dimension++)
        climb.x[climb.dimension] = climb.x[1];

    const bool is_exact = data->n <= LARGEST_EXACT;
    use_sample(&climb, is_exact ? data->n : METRIC_ROWS, random);
    if (!is_exact) {
        ascend(&climb, climb.x, 0.5);
        use_neighborhoods(&climb, random);
    }
    const double tolerance = climb.rows * (is_exact ? 2e-6 : 2e-5);
    bool converged = ascend(&climb, climb.x, tolerance);
    if (is_higher(&climb, close_up))
        converged = ascend(&climb, close_up, tolerance);
    if (!converged && isfinite(climb.best))
        warn("the marginal likelihood was still rising after %d evaluations", MOST_EVALUATIONS);
    if (!isfinite(climb.best))
        fail("the marginal likelihood cannot be evaluated; run standardize first, or use --fixed");

    climb.found.lengthscale = lengthscales(&climb);
    climb.found.noise = data->classes ? 0 : climb.found.variance / exp(climb.theta[0]);
    climb.found.blocks = climb.evidence.count;
    evidence_clear(&climb.evidence);
    random_free(random);
    free(close_up);
    free(arrays);
    return climb.found;
}
