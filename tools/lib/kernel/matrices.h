// A kernel's matrices, and products with them. All values but those of float32.h come from here.
#pragma once

#include "base/status.h"
#include "kernel/kernel.h"

// Rows made ready for a kernel to be evaluated against them. It borrows both, and takes the
// parameters as they are now.
typedef struct {
    const Kernel *kernel;
    size_t count, dim;
    const double *rows;
    LeafPoints *leaves; // for each node
    Matrix tiles;       // of the lower triangle of K, side by side, if they are kept
} Points;

Points points_new(const Kernel *kernel, const double *rows, size_t count, size_t dim);
void points_free(Points *points);

double *kernel_diagonal(const Kernel *kernel, const double *x, size_t count, size_t dim);
Status kernel_check(const Kernel *kernel, const double *x, size_t count,
                    size_t dim); // for overflow

// out(j, i) = k(point j, row i of x), for as many of each as `out` has room for.
void kernel_matrix(const Points *points, const double *x, Matrix out);

// The lower triangle of K, the points against themselves.
void kernel_gram(const Points *points, Matrix out);

// out(c, i) = Σⱼ k(point j, row i of x) v(j, c), without holding the kernel matrix. With one column
// and one leaf, a row's result does not depend on the rows beside it or on the thread count.
void kernel_product(const Points *points, Matrix v, const double *x, Matrix out);

// Makes the products below quicker, if K is small enough to stay in cache between them.
void points_keep_tiles(Points *points);

// out = KV, computing each pair once. With several `parts`, the results of all add up to that.
void kernel_gram_product(const Points *points, Matrix v, size_t part, size_t parts, Matrix out);

// For gradient.c: leaf_fill for the subtree under a node, on one thread.
void node_fill(const Points *points, size_t node, size_t from, Rows rows, Matrix out);
