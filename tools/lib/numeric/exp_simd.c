#include "numeric/exp_simd.h"

#include "numeric/exp_lanes.h"

void SIMD_NAME(exp_minus_each)(double *t, size_t count) {
    Lanes v[EXP_VECTORS] = {0};
    const size_t step = (size_t)EXP_VECTORS * LANES;
    for (; count >= step; count -= step, t += step) {
        EACH(k, EXP_VECTORS) {
            v[k] = lanes_load(t + k * LANES);
        }
        exp_minus(v);
        EACH(k, EXP_VECTORS) {
            lanes_store(t + k * LANES, v[k]);
        }
    }
    memcpy(v, t, count * sizeof *t);
    exp_minus(v);
    memcpy(t, v, count * sizeof *t);
}
