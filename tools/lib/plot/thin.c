#include "plot/thin.h"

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

size_t thin_cloud(const double *x, const double *y, size_t *rows, size_t count) {
    if (count <= CLOUD_POINTS)
        return count;
    const Extent across = extent_of_rows(x, rows, count), up = extent_of_rows(y, rows, count);
    bool is_taken[PARTS][PARTS] = {0};
    Random *random = random_new(0);
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        bool *taken = &is_taken[part_of(across, x[rows[k]])][part_of(up, y[rows[k]])];
        if (random_below(random, count) < CLOUD_POINTS || !*taken)
            rows[kept++] = rows[k];
        *taken = true;
    }
    random_free(random);
    note("drew %zu of %zu points", kept, count);
    return kept;
}

size_t thin_line(size_t *rows, size_t count) {
    if (count <= LINE_POINTS)
        return count;
    for (size_t k = 0; k < LINE_POINTS; k++)
        rows[k] = rows[k * (count - 1) / (LINE_POINTS - 1)];
    return LINE_POINTS;
}
