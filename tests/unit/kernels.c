// Every entry point of the kernel module against the textbook, at sizes that leave ragged tiles.
#include "expect.h"
#include "formulas.h"

static void check_products(const Kernel *kernel, const Points *points, Matrix k, Matrix v) {
    const size_t n = points->count;
    const Matrix plain = matrix_new(n, v.columns), both = matrix_new(n, v.columns),
                 across = matrix_new(v.columns, n);
    multiply(1, k, v, 0, plain);
    kernel_gram_product(kernel, points, v, 0, 1, both);
    kernel_product(kernel, points, v, points->rows, across);
    for (size_t c = 0; c < v.columns; c++)
        for (size_t i = 0; i < n; i++)
            EXPECT(fabs(*entry(both, i, c) - *entry(plain, i, c)) < 1e-10 &&
                       fabs(*entry(across, c, i) - *entry(plain, i, c)) < 1e-10,
                   "kernel %d, n = %zu: the products differ in row %zu", kernel->kind, n, i);
    free(plain.at);
    free(both.at);
    free(across.at);
}

static void check_kernel(Random *random, const Kernel *kernel, size_t n, size_t p) {
    double *x = normals(random, n * p), *v = normals(random, 3 * n);
    double *diagonal = kernel_diagonal(kernel, x, n, p);
    Points points = points_new(x, n, p);
    const Matrix k = matrix_new(n, n), gram = matrix_new(n, n);
    kernel_matrix(kernel, &points, x, k);
    kernel_gram(kernel, &points, gram);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++) {
            const double wanted = textbook_kernel(kernel, x + i * p, x + j * p, p);
            const double slack = kernel_is_stationary(kernel) ? 2e-15 : 1e-13 * (1 + fabs(wanted));
            EXPECT(fabs(*entry(k, i, j) - wanted) < slack &&
                       (i < j || fabs(*entry(gram, i, j) - wanted) < slack) &&
                       (i != j || fabs(diagonal[i] - wanted) < slack),
                   "kernel %d at (%zu, %zu): %.17g, not %.17g", kernel->kind, i, j, *entry(k, i, j),
                   wanted);
        }
    check_products(kernel, &points, k, matrix_view(v, n, 1));
    check_products(kernel, &points, k, matrix_view(v, n, 3));
    points_free(&points);
    free(x);
    free(v);
    free(diagonal);
    free(k.at);
    free(gram.at);
}

static double between(int kind, double gamma, double a, double b) {
    Points points = points_new(&a, 1, 1);
    double value = NAN;
    kernel_matrix(&(Kernel){kind, gamma, 1, 0}, &points, &b, vector_view(&value, 1));
    points_free(&points);
    return value;
}

int main(void) {
    Random *random = random_new(2);
    const size_t sizes[] = {1, 7, 67, 403};
    for (int kind = KERNEL_RBF; kind <= KERNEL_MATERN52; kind++)
        for (size_t s = 0; s < LENGTH(sizes); s++)
            check_kernel(random, &(Kernel){kind, 0.3, 3, 0.5}, sizes[s], 1 + s);
    for (size_t i = 0; i < 20000; i++) {
        const double t = 200 * random_uniform(random), found = between(KERNEL_RBF, t, 0, 1);
        EXPECT(fabs(found / exp(-t) - 1) < 5e-16, "exp(-%.17g) is %.17g", t, found);
    }
    for (int kind = KERNEL_MATERN12; kind <= KERNEL_MATERN52; kind++)
        EXPECT(between(kind, 1, -1e200, 1e200) == 0,
               "kernel %d is not 0 at an overflowing distance", kind);
    random_free(random);
    return failures > 0;
}
