#include "solve/subgradient.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/message.h"
#include "numeric/random.h"
#include "solve/subgradient_simd.h"

#include <omp.h>

static Descent descent_new(DescentPlan plan, const Data *data, const double *center) {
    const size_t n = data->n, p = data->p, width = (p + ROW_UNIT - 1) / ROW_UNIT * ROW_UNIT;
    const size_t skipped = n * plan.epochs / 2;
    const double mean_weight = sum(data->weight, n) / (double)n;
    memory_require(bytes_for(n, width + 5), "centring the features", USE_FEWER_ROWS);
    double *rows = allocate_uncleared(n * width, sizeof(double));
    RowState *states = NEW(RowState, n);
#pragma omp parallel for if (deserves_threads(n, p))
    for (size_t i = 0; i < n; i++) {
        double *row = rows + i * width;
        for (size_t d = 0; d < width; d++)
            row[d] = d < p ? data->y[i] * (data->x[i * p + d] - center[d]) : 0;
        states[i] = (RowState){data->y[i], data->weight[i] / mean_weight / plan.lambda,
                               dot(row, row, p), 0};
    }
    return (Descent){.width = width,
                     .rows = rows,
                     .states = states,
                     .radius = sqrt(2 / plan.lambda),
                     .first_kept = (double)(skipped + 1),
                     .v = allocate_aligned(width, sizeof(double)),
                     .total = allocate_aligned(width, sizeof(double))};
}

static void descent_free(Descent *descent) {
    free((double *)descent->rows);
    free(descent->states);
    free(descent->v);
    free(descent->total);
}

// A shuffle takes about as long as an epoch's steps, so the next is made meanwhile.
static void run_epochs(Descent *descent, DescentPlan plan, size_t n) {
    Random *random = random_new(plan.seed);
    const bool is_shared = omp_get_max_threads() > 1 && deserves_threads(n, 10);
    size_t *order = random_permutation(random, n);
    for (size_t epoch = 0; epoch < plan.epochs; epoch++) {
        progress("stepping", (double)epoch / (double)plan.epochs);
        size_t *next = NULL;
#pragma omp parallel for schedule(static, 1) num_threads(2) if (is_shared)
        for (int part = 0; part < 2; part++)
            if (part == 0)
                SIMD_PICK(descent_steps)(descent, order, n);
            else
                next = random_permutation(random, n);
        free(order);
        order = next;
    }
    free(order);
    random_free(random);
}

// Any α in [0, weight] whose two classes have equal sums bounds the optimum from below, by
// Σα − ‖Σαyx‖²/(2λ). Here α is the share of its visits on which a row pushed, scaled to suit.
static double dual_bound(const Descent *descent, DescentPlan plan, const Data *data) {
    const double visits = sum(data->weight, data->n) * (double)plan.epochs;
    double mass[2] = {0};
    for (size_t i = 0; i < data->n; i++)
        mass[data->y[i] > 0] += descent->states[i].pushes * data->weight[i] / visits;
    const double even = fmin(mass[0], mass[1]);
    if (even == 0)
        return 0;
    double *w = NEW(double, data->p);
    for (size_t i = 0; i < data->n; i++) {
        const double share = descent->states[i].pushes * data->weight[i] / visits;
        add_multiple(w, share * even / mass[data->y[i] > 0], descent->rows + i * descent->width,
                     data->p);
    }
    const double quadratic = dot(w, w, data->p) / plan.lambda,
                 scale = fmin(1, 2 * even / quadratic);
    free(w);
    return scale * (2 * even - scale * quadratic / 2);
}

double subgradient_descend(DescentPlan plan, const Data *data, const double *center, double *w) {
    Descent descent = descent_new(plan, data, center);
    run_epochs(&descent, plan, data->n);
    for (size_t d = 0; d < data->p; d++)
        w[d] = descent.total[d] / (descent.t - descent.first_kept + 1);
    const double bound = dual_bound(&descent, plan, data);
    descent_free(&descent);
    return bound;
}
