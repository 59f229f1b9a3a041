#include "solve/multinomial_hessian.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/thin.h"

enum { ROWS_AT_ONCE = 128 };

// Writes factor × v[a] × v[b] for each a and then each b < a + `with_squares`.
static void pair_products(const double *v, size_t count, bool with_squares, double factor,
                          double *out) {
    for (size_t a = 0; a < count; a++) {
        const double first = factor * v[a];
#pragma omp simd
        for (size_t b = 0; b < a + with_squares; b++)
            out[b] = first * v[b];
        out += a + with_squares;
    }
}

typedef struct {
    const Glm *glm;
    Matrix probability;
    size_t threads;
    Matrix *sums; // one for each
} Shares;

static void sum_share(void *context, size_t thread) {
    const Shares *shares = context;
    const Glm *glm = shares->glm;
    const Matrix probability = shares->probability;
    const size_t width = glm->data.p, classes = probability.rows,
                 end = glm->data.n * (thread + 1) / shares->threads;
    const Matrix sums = thin_new(width * (width + 1) / 2, classes * (classes - 1) / 2);
    shares->sums[thread] = sums;
    const Matrix of_x = thin_new(sums.rows, ROWS_AT_ONCE),
                 of_p = thin_new(sums.columns, ROWS_AT_ONCE);
    for (size_t first = glm->data.n * thread / shares->threads; first < end;
         first += ROWS_AT_ONCE) {
        const size_t count = min_size(ROWS_AT_ONCE, end - first);
        for (size_t k = 0; k < count; k++) {
            const size_t i = first + k;
            pair_products(glm->data.x + i * width, width, true, 1, entry(of_x, 0, k));
            pair_products(entry(probability, 0, i), probability.rows, false, glm->data.weight[i],
                          entry(of_p, 0, k));
        }
        thin_add_product(submatrix(of_x, 0, 0, of_x.rows, count),
                         transpose(submatrix(of_p, 0, 0, of_p.rows, count)), sums);
    }
    matrix_free(of_x);
    matrix_free(of_p);
}

// A row for each pair of features, and a column for each pair of classes.
static Matrix sum_over_rows(const Glm *glm, Matrix probability) {
    const size_t threads = threads_for(glm->data.n, glm->data.p * (glm->data.p + 1) / 2);
    Shares shares = {
        .glm = glm, .probability = probability, .threads = threads, .sums = NEW(Matrix, threads)};
    parallel_for(sum_share, &shares, threads, true);
    const Matrix sums = shares.sums[0];
    for (size_t t = 1; t < threads; t++) {
        add_multiple(sums.at, 1, shares.sums[t].at, sums.stride * sums.columns);
        matrix_free(shares.sums[t]);
    }
    FREE(shares.sums);
    return sums;
}

static Matrix block_of(Matrix h, size_t width, size_t a, size_t b) {
    return submatrix(h, a * width, b * width, width, width);
}

static void add_pair(Matrix h, size_t width, size_t a, size_t b, const double *sums) {
    const Matrix across = block_of(h, width, a, b);
    for (size_t i = 0; i < width; i++)
        for (size_t j = 0; j <= i; j++, sums++) {
            *entry(across, i, j) = *entry(across, j, i) = -*sums;
            *entry(block_of(h, width, a, a), i, j) += *sums;
            *entry(block_of(h, width, b, b), i, j) += *sums;
        }
}

Matrix multinomial_hessian(const Glm *glm, Matrix probability) {
    const size_t width = glm->data.p, classes = probability.rows;
    const Matrix h = matrix_new(width * classes, width * classes);
    const Matrix sums = sum_over_rows(glm, probability);
    for (size_t a = 0, pair = 0; a < classes; a++) {
        penalty_place(&glm->penalty, block_of(h, width, a, a));
        for (size_t b = 0; b < a; b++)
            add_pair(h, width, a, b, entry(sums, 0, pair++));
    }
    matrix_free(sums);
    return h;
}
