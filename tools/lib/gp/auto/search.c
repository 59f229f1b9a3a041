#include "gp/auto/search.h"

#include "gp/auto/loo_loss.h"
#include "gp/auto/repeats.h"
#include "numeric/array.h"
#include "numeric/optimize.h"
#include "numeric/random.h"

enum {
    BATCH_ROWS = 400,
    BUNCH = 20, // rows of one cluster that are drawn together
};

static const Adam ADAM = {.rate = 0.12, .first_decay = 0.8, .second_decay = 0.95};

double minibatch_loss(const Parameterisation *par, const TrainRows *train, const double *theta,
                      RowList batch, double penalty_weight, double *grad_theta) {
    const Knots *knots = &train->knots;
    Halved halved = halve_recurring(train, batch.rows, batch.count);
    const size_t n = halved.count;
    const AutoPrior prior = prior_at(par, theta);
    double *places = gather(train->places, knots->p, halved.rows, n);
    TrainingSet block = {.kernel = prior.kernel,
                         .n = n,
                         .p = knots->p,
                         .outputs = train->outputs,
                         .x = warp(knots, prior.heights, places, n),
                         .y = halved.y,
                         .noise = prior.noise,
                         .weight = halved.weight,
                         .group =
                             train->cluster ? gather_counts(train->cluster, halved.rows, n) : NULL,
                         .group_variance = prior.group_variance};
    const Link link = {.classes = train->classes, .base = train->base, .theta = theta + par->size};
    CovarianceGradient gradient = {.by_kernel = NEW(double, prior.kernel.parameter_count),
                                   .by_rows = NEW(double, n * knots->p)};
    double loss = loo_loss(&block, halved.shares, &link, &gradient, grad_theta + par->size);
    prior_gradient(par, theta, &gradient, places, n, grad_theta);
    loss += prior_penalty(par, theta, penalty_weight, grad_theta);
    loss += link_penalty(&link, penalty_weight, grad_theta + par->size);
    FREE(gradient.by_kernel);
    FREE(gradient.by_rows);
    FREE(places);
    FREE(halved.rows);
    FREE(halved.shares);
    FREE(prior.heights);
    training_set_free(&block); // with the prior's kernel, and the halves' targets and weights
    return loss;
}

typedef struct {
    const TrainRows *train;
    Parameterisation par;
    RowList pool;
    size_t step, steps;
    Random *random;
} Descent;

// The pool's places in the order of their distance from a random row, in the metric so far.
static size_t *neighborhood(const Descent *d, const double *theta) {
    const size_t p = d->train->knots.p, count = d->pool.count;
    AutoPrior prior = prior_at(&d->par, theta);
    double *metric = auto_prior_metric(&prior, p), *distance = NEW(double, count);
    double *x = warp(&d->train->knots, prior.heights, d->train->places, d->train->n);
    const double *center = x + d->pool.rows[random_below(d->random, count)] * p;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < p; j++)
            distance[i] += square(metric[j] * (x[d->pool.rows[i] * p + j] - center[j]));
    size_t *order = sort_order(distance, count);
    FREE(x);
    FREE(distance);
    FREE(metric);
    auto_prior_free(&prior);
    return order;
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
// metric means something, every other minibatch is a neighbourhood.
static size_t *draw_minibatch(const Descent *d, const double *theta, size_t size) {
    const bool is_local = d->pool.count > 3 * size && d->step >= d->steps / 5 && d->step % 2 == 1;
    size_t *picked = is_local            ? neighborhood(d, theta)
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
    progress("learning the kernel", (double)d->step / (double)d->steps);
    const size_t size = min_size(d->pool.count, BATCH_ROWS);
    const RowList batch = {.count = size, .rows = draw_minibatch(d, theta, size)};
    const double loss =
        minibatch_loss(&d->par, d->train, theta, batch, 1 / (double)d->pool.count, gradient);
    FREE(batch.rows);
    d->step++;
    return loss;
}

AutoPrior learn_auto_prior(const TrainRows *train, const size_t *source, RowList pool, size_t steps,
                           size_t seed) {
    Descent d = {.train = train,
                 .par = parameterisation_new(train, source, pool),
                 .pool = pool,
                 .steps = steps,
                 .random = random_new(seed)};
    const Search search = {.dimension = d.par.size + link_size(train->classes),
                           .most_evaluations = steps,
                           .adam = &ADAM};
    double *theta = NEW(double, search.dimension);
    minimize(next_loss, &d, search, theta);
    const AutoPrior prior = prior_at(&d.par, theta);
    FREE(theta);
    random_free(d.random);
    parameterisation_free(&d.par);
    return prior;
}
