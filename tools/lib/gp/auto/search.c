#include "gp/auto/search.h"

#include "gp/auto/evidence.h"
#include "gp/auto/loo_loss.h"
#include "gp/auto/repeats.h"
#include "numeric/array.h"
#include "numeric/optimize.h"
#include "numeric/random.h"

#include <gsl/gsl_sort_double.h>

enum {
    BUNCH = 20,           // rows of one cluster that are drawn together
    LOCAL_CYCLE = 4,      // minibatches, of which only one is not a neighbourhood
    STALE_STEPS = 10,     // after which neighbourhoods are found in a fresh metric
    MOST_POOLED = 200000, // rows that minibatches are drawn from; the first are a sample
};

static const double FIRST_DECAY = 0.8, SECOND_DECAY = 0.95; // Adam's
static const double LEAST_NOISE_SHARE = 1e-12;              // of the prior variance

double minibatch_loss(const Parameterisation *par, const TrainRows *train, const double *theta,
                      RowList batch, double penalty_weight, double *grad_theta) {
    const Knots *knots = &train->knots;
    Halved halved = halve_recurring(train, batch.rows, batch.count);
    const size_t n = halved.count;
    AutoPrior prior = prior_at(par, theta);
    double *places = gather(train->places, knots->p, halved.rows, n);
    TrainingSet block = {.kernel = kernel_copy(&prior.kernel),
                         .n = n,
                         .p = knots->p,
                         .outputs = train->outputs,
                         .x = auto_prior_inputs(&prior, knots, places, n),
                         .y = halved.y,
                         .noise = prior.noise,
                         .weight = halved.weight,
                         .group = gather_counts(train->cluster, halved.rows, n),
                         .group_variance = prior.group_variance};
    const Link link = {.classes = train->classes, .base = train->base, .theta = theta + par->size};
    CovarianceGradient gradient = {.by_kernel = NEW(double, prior.kernel.parameter_count),
                                   .by_rows = NEW(double, n * knots->p)};
    double loss = style_traits(par->style)->maximises_likelihood
                      ? evidence_loss(&block, &gradient)
                      : loo_loss(&block, halved.shares, &link, &gradient, grad_theta + par->size);
    prior_gradient(par, theta, &gradient, places, n, grad_theta);
    loss += prior_penalty(par, theta, penalty_weight, grad_theta);
    loss += link_penalty(&link, penalty_weight, grad_theta + par->size);
    FREE(gradient.by_kernel);
    FREE(gradient.by_rows);
    FREE(places);
    FREE(halved.rows);
    FREE(halved.shares);
    auto_prior_free(&prior);
    training_set_free(&block); // with the halves' targets and weights
    return loss;
}

typedef struct {
    const TrainRows *train;
    Parameterisation par;
    RowList pool;
    DescentPlan plan;
    size_t step;
    Random *random;
    // The pool's inputs and their metric, as they were at step `measured`.
    double *inputs, *metric;
    size_t measured;
} Descent;

static void measure_pool(Descent *d, const double *theta) {
    const Knots *knots = &d->train->knots;
    AutoPrior prior = prior_at(&d->par, theta);
    double *places = gather(d->train->places, knots->p, d->pool.rows, d->pool.count);
    FREE(d->inputs);
    FREE(d->metric);
    d->inputs = auto_prior_inputs(&prior, knots, places, d->pool.count);
    d->metric = auto_prior_metric(&prior, knots->p);
    d->measured = d->step;
    FREE(places);
    auto_prior_free(&prior);
}

// The places in the pool that are nearest to a random one.
static size_t *neighborhood(Descent *d, const double *theta, size_t size) {
    if (!d->inputs || d->step >= d->measured + max_size(STALE_STEPS, d->plan.steps / STALE_STEPS))
        measure_pool(d, theta);
    const size_t dim = d->train->knots.p, count = d->pool.count;
    const size_t numbers = dim - category_count(&d->train->knots);
    const double *center = d->inputs + random_below(d->random, count) * dim;
    double *distance = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < dim; j++) {
            const double difference = d->inputs[i * dim + j] - center[j];
            distance[i] += square(d->metric[j] * (j < numbers ? difference : difference != 0));
        }
    size_t *nearest = NEW(size_t, size);
    gsl_sort_smallest_index(nearest, size, distance, 1, count);
    FREE(distance);
    return nearest;
}

// The pool's places in a random order of bunches. A minibatch of single rows would not show the
// search how much a cluster's rows repeat each other.
static size_t *random_bunches(const Descent *d) {
    const size_t clusters = count_codes(d->train->cluster, d->train->n);
    size_t *seen = NEW(size_t, clusters);
    double *latest = NEW(double, clusters), *key = NEW(double, d->pool.count);
    for (size_t i = 0; i < d->pool.count; i++) {
        const size_t cluster = d->train->cluster[d->pool.rows[i]];
        if (seen[cluster]++ % BUNCH == 0)
            latest[cluster] = random_uniform(d->random);
        key[i] = latest[cluster];
    }
    size_t *order = sort_order(key, d->pool.count);
    FREE(key);
    FREE(latest);
    FREE(seen);
    return order;
}

// A random minibatch shows the broad shape. On many rows the fine detail counts too, so once the
// metric means something, most minibatches are neighbourhoods.
static size_t *draw_minibatch(Descent *d, const double *theta, size_t size) {
    const bool is_local =
        d->pool.count > 3 * size && d->step >= d->plan.steps / 5 && d->step % LOCAL_CYCLE != 0;
    size_t *picked = is_local            ? neighborhood(d, theta, size)
                     : d->train->cluster ? random_bunches(d)
                                         : random_subset(d->random, d->pool.count, size);
    size_t *rows = gather_counts(d->pool.rows, picked, size);
    FREE(picked);
    if (!d->train->cluster)
        return rows;
    size_t *cluster = gather_counts(d->train->cluster, rows, size);
    size_t *order = code_order(cluster, size), *sorted = gather_counts(rows, order, size);
    FREE(order);
    FREE(cluster);
    FREE(rows);
    return sorted;
}

// The loss is per row, so it takes one row's share of the penalties.
static double next_loss(const double *theta, double *gradient, void *context) {
    Descent *d = context;
    progress("learning the kernel", (double)d->step / (double)d->plan.steps);
    const size_t size = min_size(d->pool.count, d->plan.batch_rows);
    const RowList batch = {.count = size, .rows = draw_minibatch(d, theta, size)};
    const double loss =
        minibatch_loss(&d->par, d->train, theta, batch, 1 / (double)d->pool.count, gradient);
    FREE(batch.rows);
    d->step++;
    return loss;
}

// The losses ignore a factor on the whole covariance. So on a target with no noise the kernel may
// outgrow the noise's floor, until rounding makes its matrix singular.
static void keep_noise_in_reach(AutoPrior *prior, const TrainRows *train, size_t rows) {
    double *x = auto_prior_inputs(prior, &train->knots, train->places, rows);
    double *variance = kernel_diagonal(&prior->kernel, x, rows, train->knots.p);
    prior->noise = fmax(prior->noise, LEAST_NOISE_SHARE * largest(variance, rows));
    FREE(variance);
    FREE(x);
}

AutoPrior learn_auto_prior(const TrainRows *train, RowList pool, DescentPlan plan) {
    pool.count = min_size(pool.count, MOST_POOLED);
    Descent d = {.train = train, .pool = pool, .plan = plan, .random = random_new(plan.seed)};
    d.par = parameterisation_new(train, pool, plan.style, plan.looseness);
    const Adam adam = {.rate = style_traits(plan.style)->rate,
                       .first_decay = FIRST_DECAY,
                       .second_decay = SECOND_DECAY};
    const Search search = {.dimension = d.par.size + link_size(train->classes),
                           .most_evaluations = plan.steps,
                           .adam = &adam};
    double *theta = NEW(double, search.dimension);
    minimize(next_loss, &d, search, theta);
    AutoPrior prior = prior_at(&d.par, theta);
    keep_noise_in_reach(&prior, train, min_size(train->n, plan.batch_rows));
    FREE(theta);
    FREE(d.inputs);
    FREE(d.metric);
    random_free(d.random);
    parameterisation_free(&d.par);
    return prior;
}
