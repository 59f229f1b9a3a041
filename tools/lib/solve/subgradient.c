#include "solve/subgradient.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/message.h"
#include "numeric/random.h"
#include "solve/subgradient_simd.h"

#include <string.h>

static uint32_t upper_half(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (uint32_t)((bits + (UINT64_C(1) << 31)) >> 32);
}

static double from_upper_half(uint32_t half) {
    const uint64_t bits = (uint64_t)half << 32;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void fill_row(SteppedRow *row, const double *x, const double *center, size_t p) {
    const double sign = row->sign;
    double norm = 0;
#pragma omp simd reduction(+ : norm)
    for (size_t d = 0; d < p; d++) {
        row->x[d] = upper_half(sign * (x[d] - center[d]));
        norm += square(from_upper_half(row->x[d]));
    }
    row->norm = norm;
}

static Descent descent_new(DescentPlan plan, const Data *data, const double *center,
                           Random *random) {
    const size_t n = data->n, p = data->p, width = (p + ROW_UNIT - 1) / ROW_UNIT * ROW_UNIT;
    const size_t skipped = n * plan.epochs / 2;
    const double mean_weight = sum(data->weight, n) / (double)n;
    memory_require(bytes_for(n, width / 2 + 5), "centring the features", USE_FEWER_ROWS);
    const Descent descent = {.count = n,
                             .width = width,
                             .rows = allocate_uncleared(n, stepped_row_size(width)),
                             .radius = sqrt(2 / plan.lambda),
                             .first_kept = (double)(skipped + 1),
                             .v = allocate_aligned(width, sizeof(double)),
                             .total = allocate_aligned(width, sizeof(double))};
    size_t *place = random_permutation(random, n);
#pragma omp parallel for if (deserves_threads(n, p))
    for (size_t i = 0; i < n; i++) {
        SteppedRow *row = memset(descent_row(&descent, place[i]), 0, stepped_row_size(width));
        row->sign = data->y[i];
        row->force = data->weight[i] / mean_weight / plan.lambda;
        fill_row(row, data->x + i * p, center, p);
    }
    free(place);
    return descent;
}

static void descent_free(Descent *descent) {
    free(descent->rows);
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
    const size_t width = descent->width;
    double mass[2] = {0}, *sums = NEW(double, 2 * width); // of α and of αyx, for each class
    for (size_t i = 0; i < descent->count; i++) {
        const SteppedRow *row = descent_row(descent, i);
        const size_t class = row->sign > 0;
        const double alpha = row->pushes / descent->t * (row->force * lambda);
        mass[class] += alpha;
#pragma omp simd
        for (size_t d = 0; d < width; d++)
            sums[class * width + d] += alpha * from_upper_half(row->x[d]);
    }
    const double even = fmin(mass[0], mass[1]);
    double quadratic = 0;
    for (size_t d = 0; d < width && even > 0; d++)
        quadratic += square(even / mass[0] * sums[d] + even / mass[1] * sums[width + d]) / lambda;
    free(sums);
    const double scale = fmin(1, 2 * even / quadratic);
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
