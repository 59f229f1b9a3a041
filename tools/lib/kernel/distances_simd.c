#include "kernel/distances_simd.h"

#include <string.h>

void SIMD_NAME(squared_distances)(const float *bucket, const float *point, size_t dim, float *out) {
    float total[BUCKET] = {0};
    for (size_t d = 0; d < dim; d++, bucket += BUCKET)
        for (size_t i = 0; i < BUCKET; i++)
            total[i] += (bucket[i] - point[d]) * (bucket[i] - point[d]);
    memcpy(out, total, sizeof total);
}
