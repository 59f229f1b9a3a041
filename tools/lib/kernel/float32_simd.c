#include "kernel/float32_simd.h"

#include "base/memory.h"
#include "numeric/floats.h"

// Vectors of points that are taken at once. A row alone needs more, or each sum waits for the last.
enum { WIDTH = LANES == 8 ? 4 : 2, LONE_WIDTH = LANES == 8 ? 4 : 8 };
enum { STEP = WIDTH * FLOATS, CELLS = FLOAT32_ROWS * WIDTH };
_Static_assert(LONE_WIDTH <= +CELLS && FLOAT32_PANEL % (LONE_WIDTH * FLOATS) == 0,
               "a lone row fits");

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

// v[width·r + w] is for row[r] and vector w of the points from `first`.
INLINE void evaluate(const Float32Points *points, size_t first, const float *const *row,
                     size_t rows, size_t width, Floats *v) {
    const float *panel = points->panels + first / FLOAT32_PANEL * FLOAT32_PANEL * points->width +
                         first % FLOAT32_PANEL;
    EACH(k, rows * width) {
        v[k] = floats_of(0);
    }
    for (size_t d = 0; d < points->width; d++, panel += FLOAT32_PANEL)
        EACH(k, rows * width) {
            v[k] += floats_load(panel + k % width * FLOATS) * row[k / width][d];
        }
    EACH(k, rows * width) {
        v[k] = power_of_two(v[k]);
    }
}

INLINE void fill_rows(const Float32Points *points, const size_t *rows, size_t count, float *out) {
    const size_t size = float32_padded(points->count), width = count == 1 ? LONE_WIDTH : WIDTH;
    const float *row[FLOAT32_ROWS];
    EACH(r, count) {
        row[r] = points->rows + rows[r] * points->width;
    }
    for (size_t j = 0; j < size; j += width * FLOATS) {
        Floats v[CELLS];
        evaluate(points, j, row, count, width, v);
        EACH(k, count * width) {
            floats_store(out + k / width * size + j + k % width * FLOATS, v[k]);
        }
    }
    // The diagonal is set exactly: an outlier's exponent has the fewest good digits, and its row
    // has little else in it.
    EACH(r, count) {
        out[r * size + rows[r]] = 1;
    }
}

void SIMD_NAME(float32_tile)(const Float32Points *points, const size_t *rows, size_t count,
                             float *out) {
    if (count == FLOAT32_ROWS) {
        fill_rows(points, rows, FLOAT32_ROWS, out);
        return;
    }
    for (size_t r = 0; r < count; r++)
        fill_rows(points, rows + r, 1, out + r * float32_padded(points->count));
}

// The rows pass over one run of centres at a time, while that is in the nearest cache.
void SIMD_NAME(float32_sum)(const Float32Points *centers, size_t from, size_t to, const float *v,
                            const float *const *rows, double *out) {
    Floats total[FLOAT32_SUMS] = {0};
    for (size_t j = from; j < to; j += STEP)
        for (size_t i = 0; i < FLOAT32_SUMS; i += FLOAT32_ROWS) {
            Floats value[CELLS];
            evaluate(centers, j, rows + i, FLOAT32_ROWS, WIDTH, value);
            EACH(k, CELLS) {
                total[i + k / WIDTH] += value[k] * floats_load(v + j + k % WIDTH * FLOATS);
            }
        }
    for (size_t i = 0; i < FLOAT32_SUMS; i++) {
        float lanes[FLOATS], sum = 0;
        floats_store(lanes, total[i]);
#pragma omp simd reduction(+ : sum)
        for (size_t k = 0; k < FLOATS; k++)
            sum += lanes[k];
        out[i] += sum;
    }
}
