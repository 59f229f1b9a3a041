#include "suggest/belief.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

enum { DRAWS_FOR_CHANCE = 400, FRONT_RUNNERS = 4 };

static const double REACH = 6, STEP = 0.25; // of the grid on which a normal is integrated, in sds
static const double TIE_BREAK =
    1e-9; // the weight of a run's own result, among runs that look alike

static Moments result_moments(Warp warp, double mean, double sd) {
    const double middle = result_of(warp, mean);
    double mass = 0, first = 0, second = 0;
    for (int k = (int)(-REACH / STEP); k <= REACH / STEP; k++) {
        const double weight = exp(-square(k * STEP) / 2),
                     offset = result_of(warp, mean + sd * k * STEP) - middle;
        mass += weight;
        first += weight * offset;
        second += weight * square(offset);
    }
    return (Moments){middle + first / mass, sqrt(fmax(second / mass - square(first / mass), 0))};
}

static Predictive gains_at(const Surrogate *surrogate, PointList points) {
    Exact exact = {0};
    require_success(exact_fit(&surrogate->train, &exact, NEED_VARIANCES));
    double *x = surrogate_inputs(surrogate->space, points.at, points.count);
    const Predictive f = exact_predict(&surrogate->train, &exact, x, points.count, NEED_VARIANCES);
    FREE(x);
    exact_free(&exact);
    return f;
}

Belief belief_at(const Surrogate *surrogate, PointList points) {
    Predictive f = gains_at(surrogate, points);
    const Belief belief = {.pred = NEW(double, points.count), .sd = NEW(double, points.count)};
    for (size_t i = 0; i < points.count; i++) {
        const double variance = f.variance[i] + surrogate->train.noise;
        const Moments m = result_moments(surrogate->warp, f.mean[i], sqrt(variance));
        belief.pred[i] = m.mean;
        belief.sd[i] = m.sd;
    }
    predictive_free(&f);
    return belief;
}

// Past the best result the warp is straight, so a gain there is a multiple of the result.
double expected_improvement(const Draws *draws, const double *point) {
    double *logarithm = log_improvements(draws, point, 1);
    const double improvement = draws->surrogate->warp.sd * exp(*logarithm);
    FREE(logarithm);
    return improvement;
}

// Repeats of a setting count as one.
static double chance_of_leading(const Surrogate *surrogate, const Runs *runs, size_t leader,
                                Random *random) {
    const size_t n = runs->finished.count, dim = surrogate->space->count;
    const double *at = runs->finished.at;
    bool *is_rival = NEW(bool, n);
    for (size_t i = 0; i < n; i++)
        is_rival[i] =
            runs->may_lead[i] && memcmp(at + i * dim, at + leader * dim, dim * sizeof *at) != 0;
    Draws draws = draws_new(surrogate, is_rival, DRAWS_FOR_CHANCE, random);
    double wins = 0;
    for (size_t s = 0; s < DRAWS_FOR_CHANCE; s++)
        wins += draws.truths.y[leader * DRAWS_FOR_CHANCE + s] > draws.best[s];
    draws_free(&draws);
    FREE(is_rival);
    return wins / DRAWS_FOR_CHANCE;
}

Leader leader_of(const Surrogate *surrogate, const Runs *runs, Random *random) {
    Predictive f = gains_at(surrogate, runs->finished);
    for (size_t i = 0; i < runs->finished.count; i++)
        f.mean[i] = runs->may_lead[i] ? f.mean[i] + TIE_BREAK * surrogate->train.y[i] : -INFINITY;
    const size_t run = argmax(f.mean, runs->finished.count);
    const Moments m = result_moments(surrogate->warp, f.mean[run], sqrt(f.variance[run]));
    predictive_free(&f);
    return (Leader){run, m.mean, m.sd, chance_of_leading(surrogate, runs, run, random)};
}

PointList front_runners(const Surrogate *surrogate, const Runs *runs) {
    const size_t count = min_size(runs->finished.count, FRONT_RUNNERS);
    size_t *order = falling_order(surrogate->train.y, runs->finished.count);
    const PointList front = {count,
                             gather(runs->finished.at, surrogate->space->count, order, count)};
    FREE(order);
    return front;
}
