// Dense algebra on OpenBLAS, through column-major views.
// A symmetric or triangular matrix is held in its lower triangle. A matrix that is written to
// may be a transposed view only in matrix_fill and matrix_copy.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double *at;
    size_t rows, columns; // as seen, that is, after any transposing
    size_t stride;
    bool transposed;
} Matrix;

static inline Matrix matrix_view(const double *at, size_t rows, size_t columns) {
    return (Matrix){(double *)at, rows, columns, rows > 0 ? rows : 1, false};
}

static inline Matrix vector_view(const double *at, size_t count) {
    return matrix_view(at, count, 1);
}

static inline Matrix transpose(Matrix a) {
    return (Matrix){a.at, a.columns, a.rows, a.stride, !a.transposed};
}

static inline size_t entry_offset(Matrix a, size_t row, size_t column) {
    return a.transposed ? row * a.stride + column : column * a.stride + row;
}

static inline double *entry(Matrix a, size_t row, size_t column) {
    return a.at + entry_offset(a, row, column);
}

static inline Matrix submatrix(Matrix a, size_t row, size_t column, size_t rows, size_t columns) {
    return (Matrix){entry(a, row, column), rows, columns, a.stride, a.transposed};
}

// Only a matrix from matrix_new, or from a function that says it is new, is freed.
Matrix matrix_new(size_t rows, size_t columns); // zeroed
Matrix matrix_uncleared(size_t rows, size_t columns);
void matrix_free(Matrix a);
void matrix_clear(Matrix a);
void matrix_fill(Matrix a, double value);
void matrix_copy(Matrix from, Matrix to);
Matrix matrix_copy_lower(Matrix a); // a new one, whose upper triangle is not set

// Faster than dot, but its rounding depends on the processor.
double blas_dot(const double *a, const double *b, size_t count);

void multiply(double alpha, Matrix a, Matrix b, double beta, Matrix c); // C = αAB + βC
void multiply_symmetric(Matrix a, Matrix b, Matrix c);                  // C = AB
void multiply_triangular(Matrix l, Matrix b);                           // B = LB
void add_gram(double alpha, Matrix a, Matrix c);                        // C += αAAᵀ
void add_outer_product(double alpha, const double *v, Matrix c);        // C += αvvᵀ
void add_weighted_gram(Matrix a, const double *w, Matrix c); // C += A diag(w) Aᵀ, w ≥ 0
void solve_left(Matrix l, Matrix b);                         // B = L⁻¹B
void solve_right(Matrix b, Matrix l);                        // B = BL⁻¹
void mirror_lower(Matrix a);

bool cholesky(Matrix a);                 // A = LLᵀ in place; false unless positive definite
void cholesky_solve(Matrix l, Matrix b); // B = A⁻¹B
void cholesky_invert(Matrix l);          // L becomes A⁻¹
void triangular_invert(Matrix l);
double cholesky_log_determinant(Matrix l);

// The same, but OpenBLAS is given no symmetric matrix of more than `block` rows. The functions
// above call these with a size that it is safe at.
void add_gram_in_blocks(double alpha, Matrix a, Matrix c, size_t block);
bool cholesky_in_blocks(Matrix a, size_t block);
void cholesky_invert_in_blocks(Matrix l, size_t block);

// Factors the rows `order[0..rank)` into the leading corner and returns the rank: it stops
// when no row has more than `tolerance` of its diagonal left unexplained.
size_t cholesky_pivoted(Matrix a, double tolerance, size_t *order);
