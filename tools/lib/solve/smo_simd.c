#include "solve/smo_simd.h"

#include "numeric/lanes.h"

// The largest value seen in each lane, and where its vector began.
typedef struct {
    Lanes value, start;
} Argmax;

INLINE void argmax_update(Argmax *best, Lanes value, Lanes start) {
    best->start = lanes_if_greater(value, best->value, start, best->start);
    best->value = lanes_if_greater(value, best->value, value, best->value);
}

INLINE size_t argmax_index(Argmax best, double *value) {
    size_t top = 0;
    for (size_t lane = 1; lane < LANES; lane++)
        if (best.value[lane] > best.value[top])
            top = lane;
    *value = best.value[top];
    return (size_t)best.start[top] + top;
}

size_t SIMD_NAME(smo_advance)(const SmoState *state, double step, const double *a, const double *b,
                              double *gap) {
    const SmoState s = *state;
    Argmax gain = {lanes_of(-INFINITY), lanes_of(0)}, saving = gain;
    Lanes start = lanes_of(0);
    for (size_t k = 0; k < s.size; k += LANES, start += (double)LANES) {
        const Lanes r = lanes_load(s.residual + k) - step * (lanes_load(a + k) - lanes_load(b + k));
        lanes_store(s.residual + k, r);
        argmax_update(&gain, r + lanes_load(s.gain_offset + k), start);
        argmax_update(&saving, -r - lanes_load(s.cost_offset + k), start);
    }
    double best_gain = 0, best_saving = 0;
    argmax_index(saving, &best_saving);
    const size_t best = argmax_index(gain, &best_gain);
    *gap = best_gain + best_saving;
    return best;
}

size_t SIMD_NAME(smo_partner)(const SmoState *state, size_t i, const double *row_i) {
    const SmoState s = *state;
    const double gain = s.residual[i] + s.gain_offset[i];
    const Lanes least = lanes_of(LEAST_CURVATURE), zero = lanes_of(0);
    Argmax decrease = {lanes_of(-1), zero};
    Lanes start = zero;
    for (size_t k = 0; k < s.size; k += LANES, start += (double)LANES) {
        const Lanes slope = gain - (lanes_load(s.residual + k) + lanes_load(s.cost_offset + k));
        Lanes curvature = s.diagonal[i] + lanes_load(s.diagonal + k) - 2 * lanes_load(row_i + k);
        curvature = lanes_if_greater(curvature, least, curvature, least);
        argmax_update(&decrease,
                      lanes_if_greater(slope, zero, slope * slope / curvature, lanes_of(-1)),
                      start);
    }
    double most = 0;
    return argmax_index(decrease, &most);
}
