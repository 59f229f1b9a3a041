// A step waits for the one before it. So a run's scores are all found from the v that it starts
// with, and each step then corrects the later ones by a vector that was worked out beforehand.
#include "solve/subgradient_simd.h"

#include "base/memory.h"
#include "numeric/lanes.h"

enum { RUNS_AHEAD = 2 }; // are prefetched, as the processor cannot foresee so long a stride

typedef int32_t QuadMask __attribute__((vector_size(sizeof(Quad))));

INLINE Quad only_if(QuadMask mask, Quad value) {
    return (Quad)(mask & (QuadMask)value);
}

INLINE Quad add_pairs(Quad a, Quad b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
}

INLINE Quad add_halves(const Octet *a) {
    return __builtin_shufflevector(*a, *a, 0, 1, 2, 3) +
           __builtin_shufflevector(*a, *a, 4, 5, 6, 7);
}

INLINE float quad_sum(Quad a) {
    return (a[0] + a[2]) + (a[1] + a[3]);
}

// Each row's dot product with the vector whose kth octet is v[k · stride].
INLINE PerRow scores_of(const Run *run, const Octet *v, size_t stride, size_t octets) {
    Octet sums[RUN_ROWS] = {0};
    for (size_t k = 0; k < octets; k++)
        EACH(r, RUN_ROWS) {
            sums[r] += v[k * stride] * run->x[k][r];
        }
    Quad s[RUN_ROWS];
    EACH(r, RUN_ROWS) {
        s[r] = add_halves(&sums[r]);
    }
    return (PerRow){.half = {add_pairs(add_pairs(s[0], s[1]), add_pairs(s[2], s[3])),
                             add_pairs(add_pairs(s[4], s[5]), add_pairs(s[6], s[7]))}};
}

void SIMD_NAME(run_prepare)(Run *run, size_t octets) {
    for (size_t q = 0; q < RUN_ROWS; q++) {
        const PerRow overlap = scores_of(run, &run->x[0][q], RUN_ROWS, octets);
        for (size_t r = q + 1; r < RUN_ROWS; r++)
            run->shift[q].at[r] = run->weight.at[q] * overlap.at[r];
    }
}

// Moves the bias, and returns each row's weight if it is inside the margin at its turn, or else 0.
INLINE PerRow find_steps(Descent *d, Run *run) {
    static const PerRow TURN = {{1, 2, 3, 4, 5, 6, 7, 8}};
    PerRow excess = scores_of(run, d->rounded, 1, d->octets); // over the margin, times t
    PerRow by_bias, bias_step, step;
    EACH(h, 2) {
        const Quad t = (float)d->t + TURN.half[h];
        by_bias.half[h] = run->sign.half[h] * t;
        bias_step.half[h] = d->bias_rate * run->weight.half[h] * run->sign.half[h] / t;
        excess.half[h] += by_bias.half[h] * (float)d->b - t;
    }
    EACH(q, RUN_ROWS) {
        const QuadMask is_inside = (excess.half[q / QUAD] < 0)[q % QUAD] | (QuadMask){0};
        EACH(h, 2) {
            const Quad shift = run->shift[q].half[h] + bias_step.at[q] * by_bias.half[h];
            if (q + 1 < (h + 1) * QUAD)
                excess.half[h] += only_if(is_inside & (TURN.half[h] > TURN.at[q]), shift);
        }
    }
    Quad bias_steps = {0};
    EACH(h, 2) {
        const QuadMask is_inside = excess.half[h] < 0;
        step.half[h] = only_if(is_inside, run->weight.half[h]);
        run->violations.half[h] += only_if(is_inside, 1 + (Quad){0});
        bias_steps += only_if(is_inside, bias_step.half[h]);
    }
    d->b += quad_sum(bias_steps);
    return step;
}

// Returns ‖v‖², roughly.
INLINE float add_steps(const Descent *d, const Run *run, PerRow step) {
    typedef double Wide __attribute__((vector_size(OCTET * sizeof(double))));
    Octet norm = {0};
    for (size_t k = 0; k < d->octets; k++) {
        Octet gain[2] = {step.at[0] * run->x[k][0], step.at[1] * run->x[k][1]};
        EACH(r, RUN_ROWS - 2) {
            gain[r % 2] += step.at[r + 2] * run->x[k][r + 2];
        }
        Wide *v = (Wide *)d->v + k;
        *v += __builtin_convertvector(gain[0] + gain[1], Wide);
        const Octet rounded = d->rounded[k] = __builtin_convertvector(*v, Octet);
        norm += rounded * rounded;
    }
    return quad_sum(add_halves(&norm));
}

// Projects v back onto the ball in which ‖v‖² ≤ `most`.
static void project(const Descent *d, double most) {
    double norm = 0;
    for (size_t k = 0; k < d->octets * OCTET; k++)
        norm += d->v[k] * d->v[k];
    const double factor = fmin(1, sqrt(most / norm));
    for (size_t k = 0; k < d->octets * OCTET; k++) {
        d->v[k] *= factor;
        d->rounded[k / OCTET][k % OCTET] = (float)d->v[k];
    }
}

INLINE void step_through(Descent *d, Run *run, size_t rows) {
    const double norm = add_steps(d, run, find_steps(d, run));
    if (d->t < d->unsettled)
        d->b *= (d->t + 1) / (d->t + 1 + (double)rows);
    d->t += (double)rows;
    const double most = 2 * d->t * d->t; // the optimal w has ‖w‖²/2 ≤ 1
    if (norm > most)
        project(d, most);
    if (d->t <= d->burn_in)
        return;
    const double share = 1 / d->t;
#pragma omp simd
    for (size_t k = 0; k < d->octets * OCTET; k++)
        d->total[k] += share * d->v[k];
    d->kept++;
}

INLINE size_t run_after(const Descent *d, size_t i, size_t stride) {
    return i + stride < d->run_count ? i + stride : i + stride - d->run_count;
}

void SIMD_NAME(descent_epoch)(Descent *descent, size_t first, size_t stride) {
    Descent d = *descent;
    const size_t ahead = RUNS_AHEAD * stride % d.run_count;
    for (size_t k = 0, i = first; k < d.run_count; k++, i = run_after(&d, i, stride)) {
        const char *later = (const char *)run_at(&d, run_after(&d, i, ahead));
        for (size_t byte = 0; byte < run_size(d.octets); byte += CACHE_LINE)
            __builtin_prefetch(later + byte);
        step_through(&d, run_at(&d, i), rows_in_run(&d, i));
    }
    *descent = d;
}
