#include "plot/thin.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/random.h"
#include "plot/scale.h"

enum { CLOUD_POINTS = 10000, LINE_POINTS = 4000, PARTS = 80 }; // parts along each side

static Extent extent_of_rows(const double *values, const size_t *rows, size_t count) {
    Extent extent = NO_EXTENT;
    for (size_t k = 0; k < count; k++)
        extent = extent_with(extent, values + rows[k], 1);
    return extent_widened(extent, 0.01);
}

static size_t part_of(Extent extent, double value) {
    return (size_t)(PARTS * (value - extent.low) / extent_length(extent));
}

// Each point draws a lot. Those with the highest stay, and so does the highest in each part.
size_t thin_cloud(const double *x, const double *y, size_t *rows, size_t count) {
    if (count <= CLOUD_POINTS)
        return count;
    const Extent across = extent_of_rows(x, rows, count), up = extent_of_rows(y, rows, count);
    double *lot = NEW(double, count), *highest = NEW(double, PARTS *PARTS);
    size_t *part = NEW(size_t, count), kept = 0;
    Random *random = random_new(0);
    for (size_t k = 0; k < count; k++) {
        part[k] = part_of(across, x[rows[k]]) * PARTS + part_of(up, y[rows[k]]);
        lot[k] = random_uniform(random);
        highest[part[k]] = fmax(highest[part[k]], lot[k]);
    }
    for (size_t k = 0; k < count; k++)
        if (lot[k] >= fmin(highest[part[k]], 1 - CLOUD_POINTS / (double)count))
            rows[kept++] = rows[k];
    note("drew %zu of %zu points", kept, count);
    random_free(random);
    FREE(part);
    FREE(highest);
    FREE(lot);
    return kept;
}

size_t thin_line(size_t *rows, size_t count) {
    if (count <= LINE_POINTS)
        return count;
    for (size_t k = 0; k < LINE_POINTS; k++)
        rows[k] = rows[k * (count - 1) / (LINE_POINTS - 1)];
    return LINE_POINTS;
}
