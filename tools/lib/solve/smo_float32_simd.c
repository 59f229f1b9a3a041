// Each pass keeps only the greatest value of each run of variables, which needs no chain of
// comparisons, and then looks into the best run again.
#include "solve/smo_float32_simd.h"

#include "numeric/floats.h"

enum { RUN = 64 };

typedef struct {
    Floats value, start;
} Argmax;

INLINE void argmax_update(Argmax *best, Floats value, size_t start) {
    best->start =
        floats_if_greater(value, best->value, floats_of((float)(int)(start / RUN)), best->start);
    best->value = floats_max(value, best->value);
}

INLINE size_t best_lane(Floats v) {
    float lanes[FLOATS], most = -INFINITY;
    floats_store(lanes, v);
#pragma omp simd reduction(max : most)
    for (size_t k = 0; k < FLOATS; k++)
        most = lanes[k] > most ? lanes[k] : most;
    size_t lane = 0;
    while (lane + 1 < FLOATS && lanes[lane] != most)
        lane++;
    return lane;
}

size_t SIMD_NAME(float32_advance)(const Float32State *state, float step, const float *a,
                                  const float *b, float *gap) {
    const Float32State s = *state;
    Argmax gain = {floats_of(-INFINITY), floats_of(0)};
    Floats saving = gain.value;
    for (size_t start = 0; start < s.size; start += RUN) {
        Floats run_gain = floats_of(-INFINITY), run_saving = run_gain;
        EACH(v, RUN / FLOATS) {
            const size_t k = start + v * FLOATS;
            const Floats r =
                floats_load(s.residual + k) - step * (floats_load(a + k) - floats_load(b + k));
            floats_store(s.residual + k, r);
            run_gain = floats_max(r + floats_load(s.gain_offset + k), run_gain);
            run_saving = floats_max(-r - floats_load(s.cost_offset + k), run_saving);
        }
        argmax_update(&gain, run_gain, start);
        saving = floats_max(run_saving, saving);
    }
    const size_t lane = best_lane(gain.value), first = (size_t)gain.start[lane] * RUN + lane;
    *gap = gain.value[lane] + saving[best_lane(saving)];
    size_t best = first;
    for (size_t k = first; k < first + RUN; k += FLOATS)
        best = s.residual[k] + s.gain_offset[k] > s.residual[best] + s.gain_offset[best] ? k : best;
    return best;
}

// Twice the decrease of the objective if no bound is in the way, or 0 for a variable that would
// raise it.
INLINE Floats decrease_at(const Float32State *s, size_t k, float gain, const float *row_i) {
    const Floats slope = floats_max(
        gain - (floats_load(s->residual + k) + floats_load(s->cost_offset + k)), floats_of(0));
    return slope * slope /
           floats_max(1 - floats_load(row_i + k), floats_of(LEAST_FLOAT32_CURVATURE / 2));
}

size_t SIMD_NAME(float32_partner)(const Float32State *state, size_t i, const float *row_i) {
    const Float32State s = *state;
    const float gain = s.residual[i] + s.gain_offset[i];
    Argmax decrease = {floats_of(0), floats_of(0)};
    for (size_t start = 0; start < s.size; start += RUN) {
        Floats in_run = floats_of(0);
        EACH(v, RUN / FLOATS) {
            in_run = floats_max(decrease_at(&s, start + v * FLOATS, gain, row_i), in_run);
        }
        argmax_update(&decrease, in_run, start);
    }
    const size_t lane = best_lane(decrease.value), first = (size_t)decrease.start[lane] * RUN;
    size_t best = first;
    for (size_t k = first; k < first + RUN; k += FLOATS)
        best = decrease_at(&s, k, gain, row_i)[lane] > decrease_at(&s, best, gain, row_i)[lane]
                   ? k
                   : best;
    return best + lane;
}

void SIMD_NAME(float32_add_row)(float *sums, float factor, const float *row, size_t size) {
    for (size_t k = 0; k < size; k += FLOATS)
        floats_store(sums + k, floats_load(sums + k) + factor * floats_load(row + k));
}
