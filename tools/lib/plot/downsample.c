#include "plot/downsample.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/random.h"
#include "plot/axis.h"

enum { MOST_SCATTER_POINTS = 10000, MOST_LINE_POINTS = 4000, TILES = 80 }; // along each side

static Extent extent_of_rows(const double *values, const size_t *rows, size_t count) {
    Extent extent = NO_EXTENT;
    for (size_t k = 0; k < count; k++)
        extent = extent_with(extent, values + rows[k], 1);
    return extent_widened(extent, 0.01);
}

static size_t tile_of(Extent extent, double value) {
    return (size_t)(TILES * (value - extent.low) / extent_length(extent));
}

// Each point gets a random priority. The highest stay, and so does the highest in each tile.
size_t downsample_scatter(const double *x, const double *y, size_t *rows, size_t count) {
    if (count <= MOST_SCATTER_POINTS)
        return count;
    const Extent across = extent_of_rows(x, rows, count), up = extent_of_rows(y, rows, count);
    double *priority = NEW(double, count), *highest = NEW(double, TILES *TILES);
    size_t *tile = NEW(size_t, count), kept = 0;
    Random *random = random_new(0);
    for (size_t k = 0; k < count; k++) {
        tile[k] = tile_of(across, x[rows[k]]) * TILES + tile_of(up, y[rows[k]]);
        priority[k] = random_uniform(random);
        highest[tile[k]] = fmax(highest[tile[k]], priority[k]);
    }
    for (size_t k = 0; k < count; k++)
        if (priority[k] >= fmin(highest[tile[k]], 1 - MOST_SCATTER_POINTS / (double)count))
            rows[kept++] = rows[k];
    note("drew %zu of %zu points", kept, count);
    random_free(random);
    FREE(tile);
    FREE(highest);
    FREE(priority);
    return kept;
}

size_t downsample_line(size_t *rows, size_t count) {
    if (count <= MOST_LINE_POINTS)
        return count;
    for (size_t k = 0; k < MOST_LINE_POINTS; k++)
        rows[k] = rows[k * (count - 1) / (MOST_LINE_POINTS - 1)];
    return MOST_LINE_POINTS;
}
