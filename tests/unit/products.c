// Thin products and the softmax, against plain loops, at shapes that end in part of a vector.
#include "base/memory.h"
#include "expect.h"
#include "numeric/array.h"
#include "numeric/thin.h"
#include "solve/softmax.h"

static void check_product(Random *random, size_t rows, size_t depth, size_t columns, bool across) {
    double *left = normals(random, rows * depth), *right = normals(random, depth * columns);
    const Matrix a = thin_copy(matrix_view(left, rows, depth)), c = thin_new(rows, columns);
    const Matrix b =
        across ? transpose(matrix_view(right, columns, depth)) : matrix_view(right, depth, columns);
    matrix_fill(c, 7);
    thin_multiply(a, b, c);
    thin_add_product(a, b, c);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++) {
            double total = 0;
            for (size_t k = 0; k < depth; k++)
                total += left[k * rows + i] * *entry(b, k, j);
            EXPECT(fabs(*entry(c, i, j) - 2 * total) < 1e-13 * (double)depth,
                   "%zu by %zu by %zu: (%zu, %zu) is wrong", rows, depth, columns, i, j);
        }
    matrix_free(a);
    matrix_free(c);
    FREE(left);
    FREE(right);
}

// What lies below e⁻²³⁰ counts as 0.
static bool agrees(double found, double wanted) {
    return fabs(found - wanted) < 1e-12 * wanted + 1e-98;
}

// With a large spread the loss of the likeliest class is far below the rounding of 1.
static void check_softmax(Random *random, size_t classes, size_t rows, double spread) {
    double *f = normals(random, classes * rows), *labels = NEW(double, rows);
    scale_by(f, spread, classes * rows);
    for (size_t i = 0; i < rows; i++)
        labels[i] = (double)random_below(random, classes);
    const Matrix p = thin_copy(matrix_view(f, classes, rows));
    double *loss = softmax_columns(p, labels);
    for (size_t i = 0; i < rows; i++)
        for (size_t k = 0; k < classes; k++) {
            double rivals = 0;
            for (size_t c = 0; c < classes; c++)
                rivals += c == k ? 0 : exp(f[i * classes + c] - f[i * classes + k]);
            EXPECT(agrees(*entry(p, k, i), 1 / (1 + rivals)), "row %zu, class %zu", i, k);
            EXPECT(labels[i] != (double)k || agrees(loss[i], log1p(rivals)),
                   "row %zu loses %g, not %g", i, loss[i], log1p(rivals));
        }
    matrix_free(p);
    FREE(loss);
    FREE(labels);
    FREE(f);
}

int main(void) {
    Random *random = random_new(5);
    for (size_t rows = 1; rows <= 41; rows += 2) {
        check_product(random, rows, 1 + random_below(random, 300), 1 + random_below(random, 20),
                      rows % 4 == 1);
        check_softmax(random, rows + 2, 1 + random_below(random, 150), rows % 4 == 1 ? 1 : 40);
    }
    check_product(random, 10, 17, 3001, false); // these two are shared among threads
    check_product(random, 10, 3001, 17, true);
    random_free(random);
    return failures > 0;
}
