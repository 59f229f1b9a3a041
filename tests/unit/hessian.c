// The factored Hessian, tall and wide, against one that is written out and inverted.
#include "solve/hessian.h"
#include "base/memory.h"
#include "expect.h"
#include "numeric/array.h"

enum { BLOCKS = 3, SIZE = 10 };
static const size_t SIZES[BLOCKS] = {4, 0, 5};

static Matrix written_out(Matrix x, const double *w, const Penalty *penalty) {
    const Matrix h = matrix_new(SIZE, SIZE);
    for (size_t k = 0, at = 1; k < BLOCKS; at += SIZES[k++])
        matrix_copy(penalty->blocks[k], submatrix(h, at, at, SIZES[k], SIZES[k]));
    for (size_t r = 0; r < x.columns; r++)
        for (size_t j = 0; j < SIZE; j++)
            for (size_t i = 0; i < SIZE; i++)
                *entry(h, i, j) += w[r] * *entry(x, i, r) * *entry(x, j, r);
    return h;
}

static void check(Random *random, size_t rows) {
    const Matrix x = matrix_view(normals(random, SIZE * rows), SIZE, rows);
    double *w = NEW(double, rows), *b = normals(random, SIZE), *solved = COPY(double, b, SIZE);
    for (size_t r = 0; r < rows; r++) {
        *entry(x, 0, r) = 1;
        w[r] = r == 1 ? 0 : random_uniform(random);
    }
    Penalty penalty = penalty_new(SIZES, BLOCKS), inverse = penalty_new(SIZES, BLOCKS);
    for (size_t k = 0; k < BLOCKS; k++) {
        const Matrix root = matrix_view(normals(random, SIZES[k] * 9), SIZES[k], 9);
        multiply(1, root, transpose(root), 0, penalty.blocks[k]);
        matrix_free(root);
    }
    Hessian curvature = hessian_new(x, w, &penalty);
    hessian_solve(&curvature, solved);
    const Matrix h = written_out(x, w, &penalty);
    for (size_t i = 0; i < SIZE; i++)
        EXPECT(fabs(dot(entry(h, 0, i), solved, SIZE) - b[i]) < 1e-10, "%zu rows: no solution",
               rows);
    EXPECT(hessian_invert(&curvature, &inverse) && cholesky(h), "%zu rows: singular", rows);
    cholesky_invert(h);
    mirror_lower(h);
    for (size_t k = 0, at = 1; k < BLOCKS; at += SIZES[k++])
        for (size_t j = 0; j < SIZES[k]; j++)
            for (size_t i = 0; i < SIZES[k]; i++)
                EXPECT(fabs(*entry(inverse.blocks[k], i, j) - *entry(h, at + i, at + j)) < 1e-10,
                       "%zu rows: block %zu of the inverse", rows, k);
    hessian_free(&curvature);
    penalty_free(&penalty);
    penalty_free(&inverse);
    matrix_free(x);
    matrix_free(h);
    FREE(w);
    FREE(b);
    FREE(solved);
}

int main(void) {
    Random *random = random_new(6);
    for (size_t rows = 1; rows <= 2 * (size_t)SIZE; rows++)
        check(random, rows);
    random_free(random);
    return failures > 0;
}
