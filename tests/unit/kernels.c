// Every entry point of the kernel module against the textbook, at sizes that leave ragged tiles.
#include "base/memory.h"
#include "expect.h"
#include "formulas.h"
#include "kernel/matrices.h"

static void check_products(int kind, const Points *points, Matrix k, Matrix v) {
    const size_t n = points->count;
    const Matrix plain = matrix_new(n, v.columns), both = matrix_new(n, v.columns),
                 across = matrix_new(v.columns, n);
    multiply(1, k, v, 0, plain);
    kernel_gram_product(points, v, 0, 1, both);
    kernel_product(points, v, points->rows, across);
    for (size_t c = 0; c < v.columns; c++)
        for (size_t i = 0; i < n; i++)
            EXPECT(fabs(*entry(both, i, c) - *entry(plain, i, c)) < 1e-10 &&
                       fabs(*entry(across, c, i) - *entry(plain, i, c)) < 1e-10,
                   "kernel %d, n = %zu: the products differ in row %zu", kind, n, i);
    matrix_free(plain);
    matrix_free(both);
    matrix_free(across);
}

// `kind` is that of its one leaf, or −1 for a tree.
static void check_kernel(Random *random, const Kernel *kernel, int kind, size_t n, size_t p) {
    double *x = normals(random, n * p), *v = normals(random, 3 * n);
    double *diagonal = kernel_diagonal(kernel, x, n, p);
    Points points = points_new(kernel, x, n, p);
    const Matrix k = matrix_new(n, n), gram = matrix_new(n, n);
    kernel_matrix(&points, x, k);
    kernel_gram(&points, gram);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++) {
            const double wanted = textbook_kernel(kernel, x + i * p, x + j * p, p);
            const double slack =
                kind >= 0 && leaf_traits(kind)->is_stationary ? 2e-15 : 1e-13 * (1 + fabs(wanted));
            EXPECT(fabs(*entry(k, i, j) - wanted) < slack &&
                       (i < j || fabs(*entry(gram, i, j) - wanted) < slack) &&
                       (i != j || fabs(diagonal[i] - wanted) < slack),
                   "kernel %d at (%zu, %zu): %.17g, not %.17g", kind, i, j, *entry(k, i, j),
                   wanted);
        }
    check_products(kind, &points, k, matrix_view(v, n, 1));
    check_products(kind, &points, k, matrix_view(v, n, 3));
    points_keep_tiles(&points);
    check_products(kind, &points, k, matrix_view(v, n, 3));
    points_free(&points);
    FREE(x);
    FREE(v);
    FREE(diagonal);
    matrix_free(k);
    matrix_free(gram);
}

// Sums over wide rows take dot products, which must keep their digits wherever the points lie and
// however far apart, and must make nothing of a row at any distance.
static void check_wide_sums(Random *random, double offset, double spread) {
    const size_t n = 45, p = 16 + random_below(random, 30);
    double *x = normals(random, (n + 2) * p), *v = normals(random, n), *sums = NEW(double, n + 2);
    for (size_t k = 0; k < (n + 2) * p; k++) // in two clusters
        x[k] += offset + (k / p % 2 ? spread : -spread);
    x[n * p] = 1e200;
    x[(n + 1) * p] = -1.7e308;
    Kernel kernel = kernel_of_leaf((Leaf){.kind = KERNEL_RBF}, (double[]){1 / (double)p}, 1);
    Points points = points_new(&kernel, x, n, p);
    kernel_product(&points, vector_view(v, n), x, matrix_view(sums, 1, n + 2));
    for (size_t i = 0; i < n + 2; i++) {
        double wanted = 0;
        for (size_t j = 0; j < n; j++)
            wanted += v[j] * textbook_kernel(&kernel, x + i * p, x + j * p, p);
        EXPECT(fabs(sums[i] - wanted) < 1e-13, "at %g, %g apart: row %zu has %.17g, not %.17g",
               offset, spread, i, sums[i], wanted);
    }
    points_free(&points);
    kernel_free(&kernel);
    FREE(x);
    FREE(v);
    FREE(sums);
}

static double between(int kind, double gamma, double a, double b) {
    Kernel kernel = kernel_of_leaf((Leaf){.kind = kind}, &gamma, 1);
    Points points = points_new(&kernel, &a, 1, 1);
    double value = NAN;
    kernel_matrix(&points, &b, vector_view(&value, 1));
    points_free(&points);
    kernel_free(&kernel);
    return value;
}

int main(void) {
    Random *random = random_new(2);
    const size_t sizes[] = {1, 7, 67, 403};
    for (int kind = KERNEL_RBF; kind < KERNEL_CONSTANT; kind++)
        for (size_t s = 0; s < LENGTH(sizes); s++) {
            Kernel kernel =
                kernel_of_leaf((Leaf){kind, .degree = 3, .coef0 = 0.5}, (double[]){0.3, 7}, 1);
            check_kernel(random, &kernel, kind, sizes[s], 1 + s);
            kernel_free(&kernel);
        }
    for (size_t trial = 0; trial < 60; trial++) {
        Kernel tree = random_tree(random, trial % 3, 3);
        check_kernel(random, &tree, -1, trial < 6 ? 290 : 37, 3);
        kernel_free(&tree);
    }
    const double spreads[] = {0, 2, 19, 1e3, 1e8};
    for (size_t k = 0; k < 2 * LENGTH(spreads); k++)
        check_wide_sums(random, k % 2 ? 1e9 : 0, spreads[k / 2]);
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
