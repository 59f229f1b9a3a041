#include "solve/dual.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <float.h>

static const double MOST_GROWTH = 128;

Dual dual_new(const Data *data, double cost, double epsilon, double offset) {
    const size_t n = data->n;
    const Dual dual = {.n = n,
                       .epsilon = epsilon,
                       .lower = NEW(double, n),
                       .upper = NEW(double, n),
                       .beta = NEW(double, n),
                       .residual = NEW(double, n)};
    for (size_t i = 0; i < n; i++) {
        const double bound = cost * data->weight[i];
        dual.lower[i] = data->classes && data->y[i] > 0 ? 0 : -bound;
        dual.upper[i] = data->classes && data->y[i] < 0 ? 0 : bound;
        dual.residual[i] = data->y[i] - offset;
    }
    return dual;
}

static double bound_towards(const Dual *dual, size_t i, double beta) {
    return beta > 0 ? dual->upper[i] : dual->lower[i];
}

// The share of the way from 0 to its bound that each variable has gone.
static double *shares_of(const Dual *dual, const double *beta) {
    double *share = NEW(double, dual->n);
    for (size_t i = 0; i < dual->n; i++)
        share[i] = beta[i] == 0 ? 0 : beta[i] / bound_towards(dual, i, beta[i]);
    return share;
}

// Where most support vectors were at their bounds they tend to stay there, so the solution is
// scaled up with the cost, by a factor of at most MOST_GROWTH. Otherwise it changes little.
void dual_start_at(const Dual *dual, const double *beta) {
    double *share = shares_of(dual, beta);
    const double most = largest(share, dual->n), bounded = most * (1 - 8 * DBL_EPSILON);
    size_t support_count = 0, bounded_count = 0;
    for (size_t i = 0; i < dual->n; i++) {
        support_count += share[i] > 0;
        bounded_count += share[i] > bounded;
    }
    const bool grows = 2 * bounded_count > support_count && most * MOST_GROWTH >= 1;
    for (size_t i = 0; i < dual->n; i++)
        dual->beta[i] = !grows               ? beta[i]
                        : share[i] > bounded ? bound_towards(dual, i, beta[i])
                                             : beta[i] / most;
    FREE(share);
}

Dual dual_subset(const Dual *dual, const size_t *rows, size_t count) {
    return (Dual){.n = count,
                  .epsilon = dual->epsilon,
                  .lower = gather(dual->lower, 1, rows, count),
                  .upper = gather(dual->upper, 1, rows, count),
                  .beta = gather(dual->beta, 1, rows, count),
                  .residual = gather(dual->residual, 1, rows, count)};
}

void dual_free(Dual *dual) {
    FREE(dual->lower);
    FREE(dual->upper);
    FREE(dual->beta);
    FREE(dual->residual);
}

Optimality optimality_of(const Dual *dual) {
    Optimality s = {.best_gain = -INFINITY, .least_cost = INFINITY};
    for (size_t i = 0; i < dual->n; i++) {
        const double gain = dual->residual[i] + gain_offset(dual, i);
        const double cost = dual->residual[i] + cost_offset(dual, i);
        if (gain > s.best_gain) {
            s.best_gain = gain;
            s.best_to_raise = i;
        }
        if (cost < s.least_cost) {
            s.least_cost = cost;
            s.best_to_lower = i;
        }
        s.free_count += gain == cost;
        s.bias += gain == cost ? gain : 0;
    }
    s.bias = s.free_count ? s.bias / (double)s.free_count : (s.best_gain + s.least_cost) / 2;
    return s;
}

double dual_move_pair(Dual *dual, size_t i, size_t j, double wanted) {
    double *beta = dual->beta;
    const double top = beta[i] < 0 ? 0 : dual->upper[i], bottom = beta[j] > 0 ? 0 : dual->lower[j];
    const double room_i = top - beta[i], room_j = beta[j] - bottom;
    const double step = fmin(wanted, fmin(room_i, room_j));
    beta[i] = step == room_i ? top : beta[i] + step;
    beta[j] = step == room_j ? bottom : beta[j] - step;
    return step;
}
