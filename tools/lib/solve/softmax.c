#include "solve/softmax.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/exp_simd.h"

enum { BLOCK = 64 };

static void softmax_block(Matrix scores, const double *labels, double *loss) {
    size_t top[BLOCK];
    for (size_t i = 0; i < scores.columns; i++) {
        double *f = entry(scores, 0, i);
        top[i] = argmax(f, scores.rows);
        const double most = f[top[i]];
#pragma omp simd
        for (size_t k = 0; k < scores.rows; k++)
            f[k] = most - f[k];
        loss[i] = f[(size_t)labels[i]];
    }
    SIMD_PICK(exp_minus_each)(scores.at, scores.stride * scores.columns);
    for (size_t i = 0; i < scores.columns; i++) {
        double *p = entry(scores, 0, i), others = 0;
        p[top[i]] = 0;
#pragma omp simd reduction(+ : others)
        for (size_t k = 0; k < scores.rows; k++)
            others += p[k];
        p[top[i]] = 1;
        scale_by(p, 1 / (1 + others), scores.rows);
        loss[i] += log1p(others);
    }
}

double *softmax_columns(Matrix scores, const double *labels) {
    double *loss = NEW(double, scores.columns);
#pragma omp parallel for if (deserves_threads(scores.columns, scores.rows))
    for (size_t i = 0; i < scores.columns; i += BLOCK)
        softmax_block(submatrix(scores, 0, i, scores.rows, min_size(BLOCK, scores.columns - i)),
                      labels + i, loss + i);
    return loss;
}
