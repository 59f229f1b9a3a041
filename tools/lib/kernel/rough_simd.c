#include "kernel/rough_simd.h"

#include "base/memory.h"
#include "numeric/floats.h"

enum { WIDTH = LANES == 8 ? 4 : 2, STEP = WIDTH * FLOATS };

// 2ᵗ as 2ⁿ times Taylor's polynomial on |r| ≤ ½. It stops at 2⁻⁶⁰, far from the subnormal numbers.
INLINE Floats power_of_two(Floats t) {
    static const float ROUNDER = 0x1.8p23F;
    static const float COEFFICIENTS[] = {
        1.5403530e-4F, 1.3333558e-3F, 9.6181291e-3F, 5.5504109e-2F, 0.24022651F, 0.69314718F, 1};
    t = floats_max(t, floats_of(-60));
    const Floats shifted = t + ROUNDER, r = t - (shifted - ROUNDER);
    Floats sum = floats_of(COEFFICIENTS[0]);
    EACH(c, LENGTH(COEFFICIENTS) - 1) {
        sum = sum * r + COEFFICIENTS[c + 1];
    }
    return (Floats)((FloatBits)sum + ((FloatBits)shifted << 23));
}

INLINE void evaluate(const RoughPoints *points, size_t first, const float *const *row, size_t rows,
                     Floats v[][WIDTH]) {
    const float *panel =
        points->panels + first / ROUGH_PANEL * ROUGH_PANEL * points->width + first % ROUGH_PANEL;
    EACH(k, rows * WIDTH) {
        v[k / WIDTH][k % WIDTH] = floats_of(0);
    }
    for (size_t d = 0; d < points->width; d++, panel += ROUGH_PANEL)
        EACH(k, rows * WIDTH) {
            v[k / WIDTH][k % WIDTH] += floats_load(panel + k % WIDTH * FLOATS) * row[k / WIDTH][d];
        }
    EACH(k, rows * WIDTH) {
        v[k / WIDTH][k % WIDTH] = power_of_two(v[k / WIDTH][k % WIDTH]);
    }
}

INLINE void fill_rows(const RoughPoints *points, const size_t *rows, size_t count, float *out) {
    const size_t size = rough_padded(points->count);
    const float *row[ROUGH_ROWS];
    EACH(r, count) {
        row[r] = points->rows + rows[r] * points->width;
    }
    for (size_t j = 0; j < size; j += STEP) {
        Floats v[ROUGH_ROWS][WIDTH];
        evaluate(points, j, row, count, v);
        EACH(k, count * WIDTH) {
            floats_store(out + k / WIDTH * size + j + k % WIDTH * FLOATS, v[k / WIDTH][k % WIDTH]);
        }
    }
}

void SIMD_NAME(rough_tile)(const RoughPoints *points, const size_t *rows, size_t count,
                           float *out) {
    if (count == ROUGH_ROWS) {
        fill_rows(points, rows, ROUGH_ROWS, out);
        return;
    }
    for (size_t r = 0; r < count; r++)
        fill_rows(points, rows + r, 1, out + r * rough_padded(points->count));
}

// The rows pass over one run of centres at a time, while that is in the nearest cache.
void SIMD_NAME(rough_sum)(const RoughPoints *centers, size_t from, size_t to, const float *v,
                          const float *rows, double *out) {
    Floats total[ROUGH_SUMS] = {0};
    for (size_t j = from; j < to; j += STEP)
        for (size_t i = 0; i < ROUGH_SUMS; i += ROUGH_ROWS) {
            const float *row[ROUGH_ROWS];
            EACH(r, ROUGH_ROWS) {
                row[r] = rows + (i + r) * centers->width;
            }
            Floats value[ROUGH_ROWS][WIDTH];
            evaluate(centers, j, row, ROUGH_ROWS, value);
            EACH(k, ROUGH_ROWS * WIDTH) {
                total[i + k / WIDTH] +=
                    value[k / WIDTH][k % WIDTH] * floats_load(v + j + k % WIDTH * FLOATS);
            }
        }
    for (size_t i = 0; i < ROUGH_SUMS; i++) {
        float lanes[FLOATS], sum = 0;
        floats_store(lanes, total[i]);
#pragma omp simd reduction(+ : sum)
        for (size_t k = 0; k < FLOATS; k++)
            sum += lanes[k];
        out[i] += sum;
    }
}
