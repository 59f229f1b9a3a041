// Fewer points that make the same picture. Each keeps some of `rows`, and returns how many.
#pragma once

#include <stddef.h>

// Keeps a seeded sample, and a point from every occupied tile of the figure, so outliers stay.
size_t downsample_scatter(const double *x, const double *y, size_t *rows, size_t count);

// Keeps evenly spaced rows, and both ends.
size_t downsample_line(size_t *rows, size_t count);
