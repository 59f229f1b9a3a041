// f(x) = Σⱼ cⱼ k(zⱼ, x) + b: what every kernel method leaves behind.
#pragma once

#include "kernel/matrices.h"

enum { PREDICTED_AT_ONCE = 1 << 13 }; // rows

typedef struct {
    Kernel kernel;
    size_t count, dim, outputs;
    double *centers;      // count rows of dim
    double *coefficients; // outputs rows of count
    double *origin;       // or NULL; taken off x before the kernel sees it
    double *bias;         // one per output
} Expansion;

// The coefficients and biases start at zero.
Expansion expansion_new(const Kernel *kernel, const double *centers, size_t count, size_t dim,
                        size_t outputs);
double *expansion_predict(const Expansion *f, const double *x, size_t rows); // rows of `outputs`
void expansion_store(Archive *file, Expansion *f, size_t dim, size_t outputs);
void expansion_free(Expansion *f);
