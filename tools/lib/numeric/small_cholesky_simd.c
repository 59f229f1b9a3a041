// Left-looking, four columns at a time, with two vectors of each in registers.
#include "numeric/small_cholesky_simd.h"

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

bool SIMD_NAME(small_cholesky)(Matrix a) {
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

// A vector's worth of unknowns at a time, whose products with those already found do not wait for
// each other.
void SIMD_NAME(small_back_solve)(Matrix l, double *v) {
    const size_t m = l.columns;
    for (size_t end = m; end > 0;) {
        const size_t start = (end - 1) / LANES * LANES;
        for (size_t j = start; j < end; j++) {
            const double *column = l.at + j * l.stride;
            Lanes total = lanes_of(0);
            size_t i = end;
            for (; i + LANES <= m; i += LANES)
                total += lanes_load(column + i) * lanes_load(v + i);
            double left = v[j] - lanes_sum(total);
            for (; i < m; i++)
                left -= column[i] * v[i];
            v[j] = left;
        }
        for (size_t j = end; j-- > start;) {
            const double found = v[j] *= 1 / l.at[j * l.stride + j];
#pragma GCC unroll 1
            for (size_t k = start; k < j; k++)
                v[k] -= l.at[k * l.stride + j] * found;
        }
        end = start;
    }
}
