#include "numeric/strips.h"

#include "base/jobs.h"
#include "base/memory.h"

enum { NARROWEST = 24, WIDEST = 96 }; // multiples of what BLAS's kernels take at a time

// The first strip of a triangle is its longest, so it takes twice as many to share it evenly.
static size_t strip_width(size_t size) {
    const size_t even = size / (2 * pieces_wanted()) / NARROWEST * NARROWEST;
    return min_size(max_size(even, NARROWEST), WIDEST);
}

typedef struct {
    double alpha, beta;
    Matrix a, b, c;
} Operands;

static void multiply_strip(void *context, size_t first, size_t end) {
    const Operands *o = context;
    const size_t rows = o->c.rows - first, depth = o->a.columns;
    multiply(o->alpha, submatrix(o->a, first, 0, rows, depth),
             submatrix(o->b, 0, first, depth, end - first), o->beta,
             submatrix(o->c, first, first, rows, end - first));
}

void multiply_lower(double alpha, Matrix a, Matrix b, double beta, Matrix c) {
    parallel_ranges(multiply_strip, &(Operands){alpha, beta, a, b, c}, c.columns,
                    strip_width(c.columns));
}

static void solve_rows(void *context, size_t first, size_t end) {
    const Operands *o = context;
    solve_right(submatrix(o->b, first, 0, end - first, o->b.columns), transpose(o->a));
}

static bool factorize(Matrix a) {
    const size_t width = 2 * strip_width(a.rows);
    for (size_t next = width; next < a.rows; next += width) {
        const size_t first = next - width, left = a.rows - next;
        const Matrix corner = submatrix(a, first, first, width, width),
                     below = submatrix(a, next, first, left, width);
        if (!cholesky(corner))
            return false;
        parallel_ranges(solve_rows, &(Operands){.a = corner, .b = below}, left, width);
        multiply_lower(-1, below, transpose(below), 1, submatrix(a, next, next, left, left));
    }
    const size_t last = (a.rows - 1) / width * width;
    return cholesky(submatrix(a, last, last, a.rows - last, a.rows - last));
}

// From a row and column on, the inverse is that of the factor's own part times its transpose.
static void invert_strip(void *context, size_t first, size_t end) {
    const Operands *o = context;
    const size_t rows = o->a.rows - first;
    const Matrix strip = submatrix(o->c, first, first, rows, end - first);
    matrix_clear(strip);
    for (size_t j = 0; j < strip.columns; j++)
        *entry(strip, j, j) = 1;
    cholesky_solve(submatrix(o->a, first, first, rows, rows), strip);
    for (size_t i = first + 1; i < o->a.rows; i++)
        for (size_t j = first; j < min_size(i, end); j++)
            *entry(o->c, j, i) = *entry(o->c, i, j);
}

bool invert_in_strips(Matrix a, Matrix inverse) {
    if (!factorize(a))
        return false;
    parallel_ranges(invert_strip, &(Operands){.a = a, .c = inverse}, a.rows, strip_width(a.rows));
    return true;
}
