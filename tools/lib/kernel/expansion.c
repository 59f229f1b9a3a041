#include "kernel/expansion.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"

Expansion expansion_new(const Kernel *kernel, const double *centers, size_t count, size_t dim,
                        size_t outputs) {
    return (Expansion){.kernel = kernel_copy(kernel),
                       .count = count,
                       .dim = dim,
                       .outputs = outputs,
                       .centers = COPY(double, centers, count *dim),
                       .coefficients = NEW(double, count *outputs),
                       .bias = NEW(double, outputs)};
}

double *expansion_predict(const Expansion *f, const double *x, size_t rows) {
    Points points = points_new(&f->kernel, f->centers, f->count, f->dim);
    const Matrix out = matrix_new(f->outputs, rows);
    for (size_t i = 0; i < rows; i += PREDICTED_AT_ONCE) {
        progress("predicting", (double)i / (double)rows);
        const size_t count = min_size(PREDICTED_AT_ONCE, rows - i);
        double *moved = f->origin ? less_origin(x + i * f->dim, count, f->dim, f->origin) : NULL;
        kernel_product(&points, matrix_view(f->coefficients, f->count, f->outputs),
                       moved ? moved : x + i * f->dim, submatrix(out, 0, i, f->outputs, count));
        FREE(moved);
    }
    for (size_t i = 0; i < rows * f->outputs; i++)
        out.at[i] += f->bias[i % f->outputs];
    points_free(&points);
    return out.at;
}

void expansion_store(Archive *file, Expansion *f, size_t dim, size_t outputs) {
    f->dim = dim;
    f->outputs = outputs;
    kernel_store(file, &f->kernel, dim);
    bool has_origin = f->origin != NULL;
    if (file->version >= 2)
        store_flag(file, "has-origin", &has_origin);
    if (has_origin)
        store_numbers(file, "origin", &f->origin, 1, dim);
    store_count(file, "centers", &f->count);
    store_numbers(file, "center", &f->centers, f->count, dim);
    store_numbers(file, "coefficients", &f->coefficients, outputs, f->count);
    store_numbers(file, "bias", &f->bias, 1, outputs);
}

void expansion_free(Expansion *f) {
    kernel_free(&f->kernel);
    FREE(f->centers);
    FREE(f->coefficients);
    FREE(f->origin);
    FREE(f->bias);
}
