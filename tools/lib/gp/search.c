#include "gp/search.h"

#include "base/memory.h"
#include "base/message.h"
#include "gp/criterion.h"
#include "kernel/neighborhoods.h"
#include "numeric/bulk.h"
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
    PROBES = 51, // rows whose nearest neighbours show how close the rows lie
};

static const double LEAST_GAIN = 2; // in nats over pure noise, for a fit that has found something

// The search runs over logarithms relative to the data's own scale, so units do not matter.
// x[0] is the amplitude. Then comes one length scale for all features, or one for each, or for the
// linear kernel none.
typedef struct {
    const Data *data;
    Evidence evidence;
    double *origin; // θ at x = 0
    double *x, *theta, *gradient;
    size_t dimension;
    double shortest;   // the lower bound of a length scale's x
    double rows, best; // in the present stage
    Hyper found;
} Climb;

static void place(const Climb *climb, const double *x) {
    climb->theta[0] = climb->origin[0] + x[0];
    for (size_t i = 1; i <= climb->data->p; i++)
        climb->theta[i] =
            climb->origin[i] + (climb->dimension > 1 ? x[min_size(i, climb->dimension - 1)] : 0);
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
    double *lower = filled(n, climb->shortest), *upper = filled(n, log(1e4)),
           *x = COPY(double, start, n);
    lower[0] = log(1e-5);
    upper[0] = climb->data->classes ? log(1e5) : log(1e9);
    // A slope g on a peak whose curvature is about the number of rows has g²/(2 · rows) left to
    // gain.
    const Search search = {.dimension = n,
                           .lower = lower,
                           .upper = upper,
                           .tolerance = tolerance / sqrt(climb->rows),
                           .level_slope = sqrt(2 * fmax(tolerance, 0.05)),
                           .most_evaluations = MOST_EVALUATIONS};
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
        const Moments m = bulk_of(data->x + d, data->n, data->p).near;
        climb->origin[1 + d] = m.sd > 0 ? log(m.sd * sqrt((double)data->p)) : 0;
        spread = hypot(spread, kernel_is_stationary(kernel) ? m.sd : hypot(m.sd, m.mean));
    }
    const double size = spread > 0 ? log(spread) : 0;
    for (size_t d = 0; d < data->p && !ard; d++)
        climb->origin[1 + d] = kernel->kind == KERNEL_LINEAR ? 0 : size;
    climb->origin[0] = kernel->kind == KERNEL_LINEAR ? -2 * size : 0;
}

// Whether the point is higher than any so far in this stage.
static bool is_higher(Climb *climb, const double *x) {
    const double before = climb->best;
    double *gradient = NEW(double, climb->dimension);
    objective(x, gradient, climb);
    free(gradient);
    return climb->best > before;
}

// The logarithm of the median distance from a row of the block to the nearest that differs from
// it, in the origin's length scales.
static double log_spacing(const Climb *climb) {
    const Data *block = &climb->evidence.blocks->data;
    const size_t p = block->p, probes = min_size(PROBES, block->n);
    double *nearest = filled(probes, 1), *inverse = NEW(double, p);
    for (size_t d = 0; d < p; d++)
        inverse[d] = exp(-climb->origin[1 + d]);
    for (size_t k = 0; k < probes; k++)
        for (size_t i = 0; i < block->n; i++) {
            const double *probe = block->x + k * block->n / probes * p;
            double distance = 0;
            for (size_t d = 0; d < p; d++)
                distance += square((block->x[i * p + d] - probe[d]) * inverse[d]);
            if (distance > 0)
                nearest[k] = fmin(nearest[k], distance);
        }
    double *sorted = sorted_copy(nearest, probes);
    const double spacing = log(quantile(sorted, probes, 0.5)) / 2;
    free(nearest);
    free(inverse);
    free(sorted);
    return fmax(spacing, log(1e-12));
}

// The log likelihood of the stage's rows if the features said nothing about the target.
static double noise_likelihood(const Climb *climb) {
    double squares = 0, positives = 0;
    for (size_t b = 0; b < climb->evidence.count; b++) {
        const Data *block = &climb->evidence.blocks[b].data;
        squares += dot(block->y, block->y, block->n);
        positives += ((double)block->n + sum(block->y, block->n)) / 2;
    }
    const double n = climb->rows, share = positives / n;
    if (!climb->data->classes)
        return -n * (log(2 * M_PI * squares / n) + 1) / 2;
    return n * (share * log(share) + (1 - share) * log(1 - share));
}

static bool is_all_noise(const Climb *climb) {
    return climb->best < noise_likelihood(climb) + LEAST_GAIN;
}

// Tries length scales from e^`from` up to the origin's. Returns whether one took the lead.
static bool scan(Climb *climb, double amplitude, double from, double step) {
    bool has_lead = false;
    for (size_t k = 0; from + (double)k * step < 0; k++)
        has_lead |= is_higher(climb, (double[]){amplitude, from + (double)k * step});
    return has_lead;
}

// The likelihood is level wherever the length scale is much too long, so a climb from there calls
// everything noise. This looks at every scale down to the rows' spacing, and climbs from the best
// if it beats what the stage has.
static void scan_scales(Climb *climb, double tolerance) {
    if (!kernel_is_stationary(&climb->evidence.kernel))
        return;
    const double spacing = log_spacing(climb);
    climb->shortest = fmin(climb->shortest, spacing - 2);
    if (scan(climb, 1, spacing, 1))
        ascend(climb, climb->x, tolerance);
    // A fast wave shows only to a kernel that allows little noise, and at the right scale.
    if (is_all_noise(climb) && scan(climb, 7, spacing, 0.4))
        ascend(climb, climb->x, tolerance);
}

// The likelihood often has a second peak that calls everything noise, hence several starts.
static void run_pilot(Climb *climb, double gamma, double amplitude) {
    static const double SCALES[] = {1, 0.1};
    const double first = isnan(amplitude) ? 1 : log(amplitude) - climb->origin[0];
    for (size_t s = 0; s < LENGTH(SCALES); s++)
        ascend(climb, (double[]){first, log(SCALES[s])}, 0.01);
    if (!isnan(gamma))
        ascend(climb, (double[]){first, -log(2 * gamma) / 2 - climb->origin[1]}, 0.01);
    scan_scales(climb, 0.01);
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
    scan_scales(climb, 0.5);
    double *found = filled(climb->data->p + 1, climb->x[1]);
    found[0] = climb->x[0];
    free(lengthscale);
    free(order);
    return found;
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
                   .dimension = kernel->kind == KERNEL_LINEAR ? 1 : 2,
                   .shortest = log(1e-4)};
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
    if (!isfinite(climb.best))
        fail("the marginal likelihood cannot be evaluated; run standardize first, or use --fixed");

    climb.found.converged = converged;
    climb.found.is_all_noise = is_all_noise(&climb);
    climb.found.lengthscale = lengthscales(&climb);
    climb.found.noise = data->classes ? 0 : climb.found.variance / exp(climb.theta[0]);
    climb.found.blocks = climb.evidence.count;
    evidence_clear(&climb.evidence);
    random_free(random);
    free(close_up);
    free(arrays);
    return climb.found;
}
