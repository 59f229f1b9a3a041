// Left-looking, four columns at a time, with two vectors of each in registers.
#include "numeric/small_simd.h"

#include "base/memory.h"
#include "numeric/lanes.h"

enum { COLUMNS = 4, DEPTH = 2, STEP = DEPTH * LANES };

// Takes from rows i to i + STEP of `width` columns from j what the columns before j explain.
INLINE void update_tile(Matrix a, size_t i, size_t j, size_t width) {
    Lanes total[COLUMNS][DEPTH] = {0};
    for (const double *column = a.at; column < a.at + j * a.stride; column += a.stride)
        EACH(c, COLUMNS) {
            EACH(v, DEPTH) {
                total[c][v] += lanes_load(column + i + v * LANES) * column[j + c];
            }
        }
    EACH(c, COLUMNS) {
        EACH(v, DEPTH) {
            double *to = a.at + (j + c) * a.stride + i + v * LANES;
            if (c < width)
                lanes_store(to, lanes_load(to) - total[c][v]);
        }
    }
}

INLINE bool finish_column(Matrix a, size_t first, size_t j) {
    double *column = a.at + j * a.stride, pivot = column[j], factor[COLUMNS] = {0};
    for (size_t k = first; k < j; k++) {
        factor[k - first] = a.at[k * a.stride + j];
        pivot -= factor[k - first] * factor[k - first];
    }
    if (!(pivot > 0))
        return false;
    const double scale = 1 / sqrt(pivot);
    for (size_t i = j / LANES * LANES; i < a.rows; i += LANES) {
        Lanes value = lanes_load(column + i);
        for (size_t k = first; k < j; k++)
            value -= lanes_load(a.at + k * a.stride + i) * factor[k - first];
        lanes_store(column + i, value * scale);
    }
    return true;
}

bool SIMD_NAME(small_factor)(Matrix a) {
    for (size_t j = 0; j < a.columns; j += COLUMNS) {
        const size_t width = min_size(COLUMNS, a.columns - j);
        for (size_t i = j / STEP * STEP; i < a.rows; i += STEP)
            update_tile(a, i, j, width);
        for (size_t c = 0; c < width; c++)
            if (!finish_column(a, j, j + c))
                return false;
    }
    return true;
}

void SIMD_NAME(small_back_solve)(Matrix l, double *v) {
    for (size_t j = l.columns; j-- > 0;) {
        const double *column = l.at + j * l.stride;
        double total = 0;
#pragma omp simd reduction(+ : total)
        for (size_t i = j + 1; i < l.columns; i++)
            total += column[i] * v[i];
        v[j] = (v[j] - total) / column[j];
    }
}
