// Fewer points that make the same picture. Each keeps some of `rows`, and returns how many.
#pragma once

#include <stddef.h>

// A seeded sample, and a point from every occupied part of the figure, so outliers stay.
size_t thin_cloud(const double *x, const double *y, size_t *rows, size_t count);

// Evenly along the list, with both its ends.
size_t thin_line(size_t *rows, size_t count);
