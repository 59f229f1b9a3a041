#include "base/memory.h"
#include "numeric/array.h"
#include "solve/momentum.h"
#include "solve/smo.h"
#include "solve/smo_float32_simd.h"

static const double FLOAT32_ERROR = 8 * FLT_EPSILON; // in the gap, for each unit that β moves
static const double LARGEST_FLOAT32 = 1e24;          // the sum of squares that float32 has room for

typedef struct {
    Smo *smo;
    Dual *dual;
    const Float32Points *points;
    Float32State state;
    double *start; // β
    double bias, tolerance;
    size_t last_iteration;
} Search;

static const float *row_of(const Search *search, size_t i, size_t kept) {
    if (search->smo->gram)
        return search->smo->gram + i * search->state.size;
    bool is_new = false;
    float *row = cache_row(&search->smo->cache, i, kept, &is_new);
    if (is_new)
        float32_fill(search->points, &i, 1, row);
    return row;
}

// The free variables' rows will be needed, and many at once can share the threads.
static void prefill(RowCache *cache, const Float32Points *points, const Dual *dual) {
    size_t *rows = NEW(size_t, dual->n), count = 0;
    for (size_t i = 0; i < dual->n && count < cache->slots; i++)
        if (gain_offset(dual, i) == cost_offset(dual, i)) {
            cache_row(cache, i, i, &(bool){0});
            rows[count++] = i;
        }
    float32_fill(points, rows, count, (float *)cache->memory);
    FREE(rows);
}

static void set_offsets(const Float32State *state, const Dual *dual, size_t i) {
    state->gain_offset[i] = i < dual->n ? (float)gain_offset(dual, i) : -INFINITY;
    state->cost_offset[i] = i < dual->n ? (float)cost_offset(dual, i) : INFINITY;
}

// It is no use solving past the float32 kernel's own error, unless that is so small that the result
// may pass the exact check.
double float32_tolerance(double tolerance, double distance) {
    const double error = FLOAT32_ERROR * distance;
    return error > 2 * tolerance ? error : tolerance;
}

static double distance_moved(const Search *search) {
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t i = 0; i < search->dual->n; i++)
        total += square(search->dual->beta[i] - search->start[i]);
    return sqrt(total);
}

static bool take_steps(void *context, size_t count) {
    Float32Advance *advance = SIMD_PICK(float32_advance);
    Float32Partner *partner = SIMD_PICK(float32_partner);
    const Search *search = context;
    const Float32State s = search->state;
    Smo *smo = search->smo;
    Dual *dual = search->dual;
    for (size_t i = 0; i < s.size; i++) {
        s.residual[i] = i < dual->n ? (float)(dual->residual[i] - search->bias) : 0;
        set_offsets(&s, dual, i);
    }
    const size_t end = min_size(smo->iterations + count, search->last_iteration);
    const double tolerance = float32_tolerance(search->tolerance, distance_moved(search));
    float gap = 0;
    size_t i = advance(&s, 0, s.residual, s.residual, &gap);
    for (; gap > tolerance && smo->iterations < end; smo->iterations++) {
        const float *row_i = row_of(search, i, i);
        const size_t j = partner(&s, i, row_i);
        const float *row_j = row_of(search, j, i);
        const float slope = s.residual[i] + s.gain_offset[i] - (s.residual[j] + s.cost_offset[j]);
        if (!(slope > 0))
            break;
        const double step =
            dual_move_pair(dual, i, j, slope / fmaxf(2 - 2 * row_i[j], LEAST_FLOAT32_CURVATURE));
        set_offsets(&s, dual, i);
        set_offsets(&s, dual, j);
        i = advance(&s, (float)step, row_i, row_j, &gap);
    }
    for (size_t k = 0; k < dual->n; k++)
        dual->residual[k] = s.residual[k] + search->bias;
    return gap > tolerance && smo->iterations == end && end < search->last_iteration;
}

static void subtract_row(void *context, size_t i, double amount) {
    const Search *search = context;
    const float *row = row_of(search, i, i);
    double *residual = search->dual->residual;
#pragma omp simd
    for (size_t k = 0; k < search->dual->n; k++)
        residual[k] -= amount * row[k];
}

// A step as long as the bounds allow must not bury the target in its rounding.
bool suits_single_precision(const Dual *dual) {
    const size_t n = dual->n;
    const double target = dot(dual->residual, dual->residual, n),
                 bounds = dot(dual->upper, dual->upper, n) + dot(dual->lower, dual->lower, n);
    return target + bounds < LARGEST_FLOAT32 && square(FLOAT32_RESOLUTION) * bounds < target;
}

void smo_subtract_gram(const Smo *smo, const Dual *dual) {
    const size_t size = float32_padded(dual->n);
    float *sums = allocate_aligned(size, sizeof *sums);
    for (size_t i = 0; i < dual->n; i++)
        if (dual->beta[i] != 0)
            SIMD_PICK(float32_add_row)(sums, (float)dual->beta[i], smo->gram + i * size, size);
    for (size_t i = 0; i < dual->n; i++)
        dual->residual[i] -= sums[i];
    FREE(sums);
}

bool smo_solve_float32(Smo *smo, Dual *dual, const Float32Points *points, double bias,
                       double tolerance) {
    const size_t size = float32_padded(dual->n);
    float *block = allocate_aligned(3 * size, sizeof(float));
    Search search = {.smo = smo,
                     .dual = dual,
                     .points = points,
                     .state = {size, block, block + size, block + 2 * size},
                     .start = COPY(double, dual->beta, dual->n),
                     .bias = bias,
                     .tolerance = tolerance,
                     .last_iteration =
                         min_size(smo->iterations + 1000 * dual->n, smo->most_iterations)};
    if (!smo->gram) {
        cache_start(&smo->cache, dual->n, size * sizeof(float));
        prefill(&smo->cache, points, dual);
    }
    step_with_momentum(dual, (Stepper){&search, take_steps, subtract_row});
    FREE(search.start);
    FREE(block);
    return smo->iterations < search.last_iteration;
}
