#include "gp/auto/search.h"

#include "base/memory.h"
#include "base/message.h"
#include "gp/auto/loo_loss.h"
#include "gp/auto/repeats.h"
#include "numeric/array.h"
#include "numeric/random.h"

enum {
    BLOCK = 400,
    BUNCH = 20, // rows of one cluster that are drawn together
};

// Adam's greatest step, and how much of its two running means it keeps from step to step.
static const double RATE = 0.12, DRIFT_KEPT = 0.8, POWER_KEPT = 0.95;

typedef struct {
    const Family *family;
    const Sample *sample;
    const size_t *pool;
    size_t count, steps;
    Random *random;
    double *theta;
} Descent;

size_t descent_size(const Family *family, const Sample *sample) {
    return family->size + link_size(sample->classes);
}

double descent_loss(const Family *family, const Sample *sample, const double *theta,
                    const size_t *drawn, size_t drawn_count, double *by_theta) {
    Halved halved = halve_recurring(sample, drawn, drawn_count);
    const size_t *rows = halved.rows, count = halved.count;
    const Knots *knots = family->knots;
    AutoPrior prior = auto_prior_new(knots);
    family_member(family, theta, &prior);
    double *places = gather(sample->places, knots->p, rows, count);
    double *x = warp(knots, prior.heights, places, count);
    size_t *cluster = sample->cluster ? gather_counts(sample->cluster, rows, count) : NULL;

    const Observed block = {.kernel = &prior.kernel,
                            .noise = prior.noise,
                            .n = count,
                            .p = knots->p,
                            .outputs = sample->outputs,
                            .x = x,
                            .y = halved.y,
                            .weight = halved.weight,
                            .effects = {cluster, prior.group_variance}};
    const Link link = {sample->classes, sample->base, theta + family->size};
    LooGradient g = {NEW(double, prior.kernel.parameter_count),
                     .by_rows = NEW(double, count * knots->p), .by_link = by_theta + family->size};
    const double loss = loo_loss(&block, cluster, halved.shares, &link, &g);
    const PriorGradient by_prior = {NEW(double, knots_count(knots)), g.by_kernel, g.by_noise,
                                    g.by_group_variance};
    warp_gradient(knots, places, count, g.by_rows, by_prior.by_heights);
    family_gradient(family, theta, &by_prior, by_theta);

    FREE(by_prior.by_heights);
    FREE(g.by_kernel);
    FREE(g.by_rows);
    FREE(cluster);
    halved_free(&halved);
    FREE(x);
    FREE(places);
    auto_prior_free(&prior);
    return loss;
}

// Places in the pool: a random row's nearest, in the metric so far.
static size_t *neighborhood(const Descent *d) {
    const Knots *knots = d->family->knots;
    const size_t p = knots->p;
    AutoPrior prior = auto_prior_new(knots);
    family_member(d->family, d->theta, &prior);
    double *scale = auto_prior_metric(&prior, p), *distance = NEW(double, d->count);
    double *x = warp(knots, prior.heights, d->sample->places, d->sample->n);
    const double *center = x + d->pool[random_below(d->random, d->count)] * p;
    for (size_t i = 0; i < d->count; i++)
        for (size_t j = 0; j < p; j++)
            distance[i] += square(scale[j] * (x[d->pool[i] * p + j] - center[j]));
    size_t *order = sort_order(distance, d->count);
    FREE(x);
    FREE(distance);
    FREE(scale);
    auto_prior_free(&prior);
    return order;
}

// Places in the pool, in a random order of bunches. A block of single rows would not show the
// search how much a cluster's rows repeat each other.
static size_t *random_bunches(const Descent *d) {
    const size_t clusters = count_codes(d->sample->cluster, d->sample->n);
    size_t *seen = NEW(size_t, clusters);
    double *latest = NEW(double, clusters), *key = NEW(double, d->count);
    for (size_t i = 0; i < d->count; i++) {
        const size_t cluster = d->sample->cluster[d->pool[i]];
        if (seen[cluster]++ % BUNCH == 0)
            latest[cluster] = random_uniform(d->random);
        key[i] = latest[cluster];
    }
    size_t *order = sort_order(key, d->count);
    FREE(key);
    FREE(latest);
    FREE(seen);
    return order;
}

static size_t *sorted_by_cluster(const Sample *s, const size_t *rows, size_t count) {
    double *key = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        key[i] = (double)s->cluster[rows[i]];
    size_t *order = sort_order(key, count), *sorted = gather_counts(rows, order, count);
    FREE(order);
    FREE(key);
    return sorted;
}

// A random block shows the broad shape. On many rows the fine detail counts too, so once the metric
// means something, every other block is a neighbourhood.
static size_t *draw_block(const Descent *d, size_t step, size_t size) {
    const bool is_local = d->count > 3 * size && step >= d->steps / 5 && step % 2 == 1;
    size_t *picked = is_local             ? neighborhood(d)
                     : d->sample->cluster ? random_bunches(d)
                                          : random_subset(d->random, d->count, size);
    size_t *rows = gather_counts(d->pool, picked, size);
    FREE(picked);
    if (!d->sample->cluster)
        return rows;
    size_t *sorted = sorted_by_cluster(d->sample, rows, size);
    FREE(rows);
    return sorted;
}

// Of the loss per row, plus each row's share of the penalties.
static double *gradient_at(const Descent *d, size_t step) {
    const size_t size = min_size(d->count, BLOCK), link_at = d->family->size;
    const Link link = {d->sample->classes, d->sample->base, d->theta + link_at};
    double *gradient = NEW(double, descent_size(d->family, d->sample));
    size_t *rows = draw_block(d, step, size);
    descent_loss(d->family, d->sample, d->theta, rows, size, gradient);
    family_penalty(d->family, d->theta, 1 / (double)d->count, gradient);
    link_penalty(&link, 1 / (double)d->count, gradient + link_at);
    FREE(rows);
    return gradient;
}

AutoPrior descend(const Family *family, const Sample *sample, const size_t *pool, size_t count,
                  size_t steps, size_t seed) {
    const size_t size = descent_size(family, sample);
    const Descent d = {family, sample, pool, count, steps, random_new(seed), NEW(double, size)};
    double *drift = NEW(double, size), *power = NEW(double, size);
    for (size_t step = 0; step < steps; step++) {
        const double done = (double)step / (double)steps, rate = RATE * fmin(1, 2 * (1 - done));
        const double drift_mass = 1 - pow(DRIFT_KEPT, (double)step + 1);
        const double power_mass = 1 - pow(POWER_KEPT, (double)step + 1);
        progress("learning the kernel", done);
        double *gradient = gradient_at(&d, step);
        for (size_t j = 0; j < size; j++) {
            drift[j] += (1 - DRIFT_KEPT) * (gradient[j] - drift[j]);
            power[j] += (1 - POWER_KEPT) * (square(gradient[j]) - power[j]);
            d.theta[j] -= rate * drift[j] / drift_mass / (sqrt(power[j] / power_mass) + 1e-9);
        }
        FREE(gradient);
    }
    AutoPrior prior = auto_prior_new(family->knots);
    family_member(family, d.theta, &prior);
    FREE(drift);
    FREE(power);
    FREE(d.theta);
    random_free(d.random);
    return prior;
}
