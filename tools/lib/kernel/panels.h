// One formula on any number of points, through the vector code.
#pragma once

#include "kernel/tile_simd.h"

Panels panels_of(const double *rows, size_t count, size_t dim);

// As KernelTile and KernelSum.
void panels_fill(const Formula *formula, bool slope, Panels points, size_t from, const double *x,
                 Matrix out);
void panels_add_product(const Formula *formula, Panels points, const double *v, const double *x,
                        size_t rows, double *out);
