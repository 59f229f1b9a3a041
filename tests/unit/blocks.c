// Gram matrices, factors and inverses that are made in blocks, against plain sums.
#include "base/memory.h"
#include "expect.h"
#include "numeric/strips.h"

#include <omp.h>

enum { ORDER = 23, DEPTH = 40 };

static double product_at(Matrix a, Matrix b, size_t i, size_t j, size_t terms) {
    double sum = 0;
    for (size_t k = 0; k < terms; k++)
        sum += *entry(a, i, k) * *entry(b, k, j);
    return sum;
}

static void check_blocks(Matrix x, size_t block) {
    const Matrix gram = matrix_new(ORDER, ORDER);
    add_gram_in_blocks(2, x, gram, block);
    const Matrix l = matrix_copy_lower(gram);
    EXPECT(cholesky_in_blocks(l, block), "blocks of %zu: no factor", block);
    const Matrix inverse = matrix_copy_lower(l);
    cholesky_invert_in_blocks(inverse, block);
    mirror_lower(gram);
    mirror_lower(inverse);
    for (size_t i = 0; i < ORDER; i++)
        for (size_t j = 0; j <= i; j++) {
            const double wanted = 2 * product_at(x, transpose(x), i, j, DEPTH);
            EXPECT(fabs(*entry(gram, i, j) - wanted) < 1e-11, "blocks of %zu: Gram", block);
            EXPECT(fabs(product_at(l, transpose(l), i, j, j + 1) - wanted) < 1e-11,
                   "blocks of %zu: factor", block);
            EXPECT(fabs(product_at(gram, inverse, i, j, ORDER) - (i == j)) < 1e-11,
                   "blocks of %zu: inverse", block);
        }
    *entry(gram, ORDER - 2, ORDER - 2) = 0;
    EXPECT(!cholesky_in_blocks(gram, block), "blocks of %zu: an indefinite matrix passes", block);
    matrix_free(gram);
    matrix_free(l);
    matrix_free(inverse);
}

static void check_strips(Random *random, size_t n) {
    const Matrix x = matrix_view(normals(random, 2 * n * n), n, 2 * n), gram = matrix_new(n, n),
                 inverse = matrix_new(n, n);
    multiply_lower(1, x, transpose(x), 0, gram);
    const Matrix a = matrix_copy_lower(gram);
    EXPECT(invert_in_strips(a, inverse), "order %zu: no inverse", n);
    mirror_lower(gram);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            EXPECT(fabs(*entry(gram, i, j) - product_at(x, transpose(x), i, j, 2 * n)) < 1e-11,
                   "order %zu: product", n);
            EXPECT(fabs(product_at(gram, inverse, i, j, n) - (i == j)) < 1e-11,
                   "order %zu: inverse", n);
        }
    *entry(gram, n / 2, n / 2) = 0;
    EXPECT(!invert_in_strips(gram, inverse), "order %zu: an indefinite matrix passes", n);
    matrix_free(x);
    matrix_free(gram);
    matrix_free(a);
    matrix_free(inverse);
}

int main(void) {
    Random *random = random_new(1);
    omp_set_num_threads(2);
    const size_t orders[] = {1, 24, 48, 49, 96, 131};
    for (size_t k = 0; k < LENGTH(orders); k++)
        check_strips(random, orders[k]);
    double *values = normals(random, (size_t)ORDER * DEPTH);
    for (size_t block = 1; block <= ORDER + 1; block++) {
        check_blocks(matrix_view(values, ORDER, DEPTH), block);
        check_blocks(transpose(matrix_view(values, DEPTH, ORDER)), block);
    }
    FREE(values);
    random_free(random);
    return failures > 0;
}
