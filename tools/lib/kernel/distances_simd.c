#include "kernel/distances_simd.h"

#include "numeric/floats.h"

void SIMD_NAME(squared_distances)(const float *bucket, const float *point, const float *most,
                                  size_t dim, float *out) {
    Floats total[BUCKET / FLOATS] = {0};
    for (size_t d = 0; d < dim; d++, bucket += BUCKET)
        if (isinf(most[d])) {
            EACH(v, BUCKET / FLOATS) {
                const Floats difference = floats_load(bucket + v * FLOATS) - point[d];
                total[v] += difference * difference;
            }
        } else {
            EACH(v, BUCKET / FLOATS) {
                const FloatBits differs = (FloatBits)(floats_load(bucket + v * FLOATS) != point[d]);
                total[v] += (Floats)(differs & (FloatBits)floats_of(most[d]));
            }
        }
    memcpy(out, total, sizeof total);
}
