#include "solve/smo_simd.h"

#include "numeric/lanes.h"

// The largest value seen in each lane, and where its vector began.
typedef struct {
    Lanes value, start;
} Leader;

INLINE void challenge(Leader *leader, Lanes value, Lanes start) {
    leader->start = lanes_if_greater(value, leader->value, start, leader->start);
    leader->value = lanes_if_greater(value, leader->value, value, leader->value);
}

INLINE size_t winner(Leader leader, double *value) {
    size_t best = 0;
    for (size_t lane = 1; lane < LANES; lane++)
        if (leader.value[lane] > leader.value[best])
            best = lane;
    *value = leader.value[best];
    return (size_t)leader.start[best] + best;
}

size_t SIMD_NAME(smo_advance)(const SmoState *state, double step, const double *a, const double *b,
                              double *gap) {
    const SmoState s = *state;
    Leader gain = {lanes_of(-INFINITY), lanes_of(0)}, saving = gain;
    Lanes start = lanes_of(0);
    for (size_t k = 0; k < s.size; k += LANES, start += (double)LANES) {
        const Lanes r = lanes_load(s.residual + k) - step * (lanes_load(a + k) - lanes_load(b + k));
        lanes_store(s.residual + k, r);
        challenge(&gain, r + lanes_load(s.gain_offset + k), start);
        challenge(&saving, -r - lanes_load(s.cost_offset + k), start);
    }
    double best_gain = 0, best_saving = 0;
    winner(saving, &best_saving);
    const size_t best = winner(gain, &best_gain);
    *gap = best_gain + best_saving;
    return best;
}

size_t SIMD_NAME(smo_partner)(const SmoState *state, size_t i, const double *row_i) {
    const SmoState s = *state;
    const double gain = s.residual[i] + s.gain_offset[i];
    const Lanes least = lanes_of(LEAST_CURVATURE), zero = lanes_of(0);
    Leader fall = {lanes_of(-1), zero};
    Lanes start = zero;
    for (size_t k = 0; k < s.size; k += LANES, start += (double)LANES) {
        const Lanes slope = gain - (lanes_load(s.residual + k) + lanes_load(s.cost_offset + k));
        Lanes curvature = s.diagonal[i] + lanes_load(s.diagonal + k) - 2 * lanes_load(row_i + k);
        curvature = lanes_if_greater(curvature, least, curvature, least);
        challenge(&fall, lanes_if_greater(slope, zero, slope * slope / curvature, lanes_of(-1)),
                  start);
    }
    double most = 0;
    return winner(fall, &most);
}
