#include "kernel/signs_simd.h"

#include <math.h>

// Each pair is met once, and adds to both of its rows.
void SIMD_NAME(add_signed_sums)(Matrix g, Matrix z, Matrix out) {
    for (size_t j = 0; j < g.columns; j++)
        for (size_t d = 0; d < z.columns; d++) {
            const double *weight = entry(g, 0, j), *value = entry(z, 0, d), own = value[j];
            double *sums = entry(out, 0, d), total = 0;
#pragma omp simd reduction(+ : total)
            for (size_t i = j + 1; i < g.rows; i++) {
                const double gap = value[i] - own;
                const double term = weight[i] * copysign(gap != 0, gap);
                sums[i] += term;
                total += term;
            }
            sums[j] -= total;
        }
}
