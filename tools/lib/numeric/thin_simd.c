// A block of C stays in registers: a few vectors high, and six columns wide.
#include "numeric/thin_simd.h"

#include "base/memory.h"
#include "numeric/lanes.h"

enum { HEIGHT = LANES == 8 ? 4 : 2, WIDTH = 6, AHEAD = 2 * WIDTH };
enum { LINE = CACHE_LINE / sizeof(double) };

// Over a block's steps, this asks for every cache line of a later block of B. Its short runs are
// too many for the processor to foresee. The place may lie past B, where the next tile often is.
INLINE void prefetch(Matrix b, size_t k, size_t left) {
    const size_t offset = b.transposed ? entry_offset(b, k, left + AHEAD)
                                       : entry_offset(b, k - k % LINE, left + AHEAD + k % LINE);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be taken past its array.
    __builtin_prefetch((const void *)((uintptr_t)b.at + offset * sizeof(double)), 0, 2);
}

// A short last block repeats its last column, so that every block takes the same steps.
INLINE void add_block(Matrix a, Matrix b, Matrix c, size_t top, size_t height, size_t left) {
    const size_t down = entry_offset(b, 1, 0);
    const double *column[WIDTH];
    Lanes total[WIDTH][HEIGHT];
    EACH(j, WIDTH) {
        column[j] = entry(b, 0, min_size(left + j, b.columns - 1));
        EACH(v, height) {
            total[j][v] = lanes_of(0);
        }
    }
    for (size_t k = 0; k < b.rows; k++) {
        prefetch(b, k, left);
        EACH(j, WIDTH) {
            EACH(v, height) {
                total[j][v] +=
                    lanes_load(a.at + k * a.stride + top + v * LANES) * column[j][k * down];
            }
        }
    }
    EACH(j, WIDTH) {
        if (left + j < c.columns)
            EACH(v, height) {
                double *to = c.at + (left + j) * c.stride + top + v * LANES;
                lanes_store(to, lanes_load(to) + total[j][v]);
            }
    }
}

INLINE void add_rows(Matrix a, Matrix b, Matrix c, size_t top, size_t height) {
    for (size_t left = 0; left < c.columns; left += WIDTH)
        add_block(a, b, c, top, height, left);
}

void SIMD_NAME(thin_product)(Matrix a, Matrix b, Matrix c) {
    for (size_t top = 0; top < c.rows; top += (size_t)HEIGHT * LANES) {
        const size_t vectors = (c.rows - top + LANES - 1) / LANES;
        if (vectors >= HEIGHT)
            add_rows(a, b, c, top, HEIGHT);
        else if (HEIGHT > 3 && vectors == 3)
            add_rows(a, b, c, top, 3);
        else if (vectors == 2)
            add_rows(a, b, c, top, 2);
        else
            add_rows(a, b, c, top, 1);
    }
}
