#include "solve/subgradient.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/message.h"
#include "numeric/random.h"
#include "solve/subgradient_simd.h"

static Descent descent_new(DescentPlan plan, const Data *data, const double *center,
                           Random *random) {
    const size_t n = data->n, p = data->p, width = (p + ROW_UNIT - 1) / ROW_UNIT * ROW_UNIT;
    const size_t skipped = n * plan.epochs / 2;
    const double mean_weight = sum(data->weight, n) / (double)n;
    memory_require(bytes_for(n, width + 5), "centring the features", USE_FEWER_ROWS);
    double *rows = allocate_uncleared(n * width, sizeof(double));
    RowState *states = NEW(RowState, n);
    size_t *place = random_permutation(random, n);
#pragma omp parallel for if (deserves_threads(n, p))
    for (size_t i = 0; i < n; i++) {
        double *row = rows + place[i] * width;
        for (size_t d = 0; d < width; d++)
            row[d] = d < p ? data->y[i] * (data->x[i * p + d] - center[d]) : 0;
        states[place[i]] = (RowState){data->y[i], data->weight[i] / mean_weight / plan.lambda,
                                      dot(row, row, p), 0};
    }
    free(place);
    return (Descent){.count = n,
                     .width = width,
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

static size_t common_divisor(size_t a, size_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

// A shuffle would take as long as an epoch's steps. So the rows are shuffled once, and each epoch
// goes round them from a random start, by a random stride that meets every one.
static void run_epochs(Descent *descent, size_t epochs, Random *random) {
    const size_t n = descent->count;
    for (size_t epoch = 0; epoch < epochs; epoch++) {
        progress("stepping", (double)epoch / (double)epochs);
        size_t stride = random_below(random, n);
        while (common_divisor(n, stride) != 1)
            stride = random_below(random, n);
        SIMD_PICK(descent_epoch)(descent, random_below(random, n), stride);
    }
}

// Any α in [0, weight] whose two classes have equal sums bounds the optimum from below, by
// Σα − ‖Σαyx‖²/(2λ). Here α is the share of its visits on which a row pushed, scaled to suit.
static double dual_bound(const Descent *descent, double lambda) {
    const RowState *states = descent->states;
    const double unit = lambda / descent->t;
    double mass[2] = {0};
    for (size_t i = 0; i < descent->count; i++)
        mass[states[i].sign > 0] += states[i].pushes * states[i].force * unit;
    const double even = fmin(mass[0], mass[1]);
    if (even == 0)
        return 0;
    double *w = NEW(double, descent->width);
    for (size_t i = 0; i < descent->count; i++) {
        const double share = states[i].pushes * states[i].force * unit;
        add_multiple(w, share * even / mass[states[i].sign > 0], descent->rows + i * descent->width,
                     descent->width);
    }
    const double quadratic = dot(w, w, descent->width) / lambda,
                 scale = fmin(1, 2 * even / quadratic);
    free(w);
    return scale * (2 * even - scale * quadratic / 2);
}

double subgradient_descend(DescentPlan plan, const Data *data, const double *center, double *w) {
    Random *random = random_new(plan.seed);
    Descent descent = descent_new(plan, data, center, random);
    run_epochs(&descent, plan.epochs, random);
    for (size_t d = 0; d < data->p; d++)
        w[d] = descent.total[d] / (descent.t - descent.first_kept + 1);
    const double bound = dual_bound(&descent, plan.lambda);
    descent_free(&descent);
    random_free(random);
    return bound;
}
