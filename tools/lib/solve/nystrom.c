// Summing k_M k_Mᵀ and whitening afterwards squares the condition number; whitening every block
// first doubles the work. So only the leading features are whitened and projected out of each
// block. What remains of the others is small, its rounding errors are too, and it is whitened once.
#include "solve/nystrom.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "numeric/quick_random.h"
#include "numeric/random.h"
#include "solve/ridge.h"

#include <float.h>
#include <string.h>

enum { BLOCK = 1536, EXTRA = 2 }; // columns at a time; the places of y and 1
enum { STRIP = 32 };              // rows whose kernel values are made together

static const double COINCIDENT = 1e-12;    // of the largest k(z, z)
static const double ROUNDING_SHARE = 1e-3; // of λ, that rounding in the sums may reach at worst

static double *draw_centers(const Data *data, Span span, size_t m, size_t seed) {
    Random *random = random_new(seed);
    size_t *chosen = random_subset(random, span.total, m);
    double *centers = NEW(double, m * data->p);
    for (size_t k = 0; k < m; k++)
        if (chosen[k] - span.first < span.count) {
            double *row = data_rows(data, &(size_t){chosen[k] - span.first}, 1);
            memcpy(centers + k * data->p, row, data->p * sizeof(double));
            FREE(row);
        }
    comm_allreduce(data->comm, centers, m * data->p);
    FREE(chosen);
    random_free(random);
    return centers;
}

// With k features projected out, entries are at most the pivot dₖ, their sums are off by about
// ε·weight·dₖ², and whitening magnifies that by √m over the last pivot.
static size_t count_leading(Matrix l, double total_weight, double lambda) {
    size_t k = 0;
    for (; k < l.rows; k++) {
        const double pivot = square(*entry(l, k, k)),
                     last = square(*entry(l, l.rows - 1, l.rows - 1));
        if (DBL_EPSILON * total_weight * square(pivot) * sqrt((double)l.rows) / last <=
            ROUNDING_SHARE * lambda)
            break;
    }
    return k;
}

static void require_matrices(size_t m, size_t count) {
    memory_require((double)count * bytes_for(m + EXTRA, m + EXTRA) + bytes_for(m, BLOCK),
                   "a fit on that many centres", USE_FEWER_CENTERS);
}

// Each rank checks its blocks alone, and then all take part in one all-reduce. A rank brings to
// that its first block that overflows, or else no rows.
static Status check_rows(const Kernel *kernel, const Data *data) {
    if (!data->disk)
        return ridge_check(kernel, data);
    Data suspect = {.p = data->p, .comm = data->comm};
    for (size_t i = 0; i < data->n && suspect.n == 0; i += BLOCK) {
        const size_t count = min_size(BLOCK, data->n - i);
        FREE(suspect.x);
        suspect.x = data_run(data, i, count);
        suspect.n = kernel_check(kernel, suspect.x, count, data->p).failed ? count : 0;
    }
    const Status status = ridge_check(kernel, &suspect);
    FREE(suspect.x);
    return status;
}

Status nystrom_start(Nystrom *nystrom, const Data *data, const Kernel *kernel, size_t centers,
                     size_t seed, double least_lambda) {
    const Span span = comm_place(data->comm, data->n);
    const size_t m = min_size(centers, span.total), p = data->p;
    require_matrices(m, 3);
    const Status status = check_rows(kernel, data);
    if (status.failed)
        return status;
    double *drawn = draw_centers(data, span, m, seed);
    double *diagonal = kernel_diagonal(kernel, drawn, m, p);
    Points points = points_new(kernel, drawn, m, p);
    const Matrix gram = matrix_new(m, m);
    kernel_gram(&points, gram);
    size_t *order = NEW(size_t, m);
    const size_t rank = cholesky_pivoted(gram, COINCIDENT * largest(diagonal, m), order);
    const double total_weight = comm_total(data->comm, sum(data->weight, data->n));
    *nystrom = (Nystrom){.kernel = kernel_copy(kernel),
                         .m = rank,
                         .p = p,
                         .centers = gather(drawn, p, order, rank),
                         .factor = submatrix(gram, 0, 0, rank, rank),
                         .offset = comm_total(data->comm, dot(data->weight, data->y, data->n)) /
                                   total_weight,
                         .sums = matrix_new(rank + EXTRA, rank + EXTRA)};
    nystrom->leading = count_leading(nystrom->factor, total_weight, least_lambda);
    points_free(&points);
    FREE(drawn);
    FREE(diagonal);
    FREE(order);
    return SUCCESS;
}

// Some rows on their way into a block, which has a column for each bundle of them.
typedef struct {
    const Nystrom *nystrom;
    const Points *centers;
    const Data *data;
    const size_t *rows;
    size_t count, bundle;
    Matrix block;
} Filling;

// A column gets the sum of ±√w (k_M, y − offset, 1) over its rows.
static void fill_columns(void *context, size_t first, size_t end) {
    const Filling *f = context;
    const Data *data = f->data;
    const size_t m = f->nystrom->m, last_row = min_size(end * f->bundle, f->count);
    const Matrix strip = matrix_uncleared(m + EXTRA, STRIP);
    matrix_clear(submatrix(f->block, 0, first, m + EXTRA, end - first));
    for (size_t from = first * f->bundle; from < last_row; from += STRIP) {
        const size_t count = min_size(STRIP, last_row - from);
        double *x = data_rows(data, f->rows + from, count);
        kernel_matrix(f->centers, x, submatrix(strip, 0, 0, m, count));
        for (size_t c = 0; c < count; c++) {
            const size_t row = f->rows[from + c];
            double *v = entry(strip, 0, c);
            v[m] = data->y[row] - f->nystrom->offset;
            v[m + 1] = 1;
            const double sign = quick_bits(&(QuickRandom){row}) % 2 ? 1 : -1;
            add_multiple(entry(f->block, 0, (from + c) / f->bundle), sign * sqrt(data->weight[row]),
                         v, m + EXTRA);
        }
        FREE(x);
    }
    matrix_free(strip);
}

// The block is whitened only in its leading features.
static void fill_block(Filling filling) {
    const Matrix block = filling.block, factor = filling.nystrom->factor;
    const size_t m = filling.nystrom->m, k = filling.nystrom->leading;
    parallel_ranges(fill_columns, &filling, block.columns, STRIP);
    const Matrix leading = submatrix(block, 0, 0, k, block.columns);
    solve_left(submatrix(factor, 0, 0, k, k), leading);
    multiply(-1, submatrix(factor, k, 0, m - k, k), leading, 1,
             submatrix(block, k, 0, m - k, block.columns));
}

// Adds the listed rows of every rank to the empty `sums`.
static void sum_rows(const Nystrom *nystrom, const Data *data, const size_t *rows, size_t count,
                     size_t bundle, Matrix sums) {
    const size_t size = sums.rows, k = nystrom->leading, trailing = nystrom->m - k;
    Points centers = points_new(&nystrom->kernel, nystrom->centers, nystrom->m, nystrom->p);
    const Matrix buffer = matrix_uncleared(size, min_size(BLOCK, count));
    for (size_t i = 0; i < count; i += BLOCK * bundle) {
        progress("summing over the rows", (double)rows[i] / (double)data->n);
        const size_t own = min_size(BLOCK * bundle, count - i);
        const Matrix block = submatrix(buffer, 0, 0, size, (own + bundle - 1) / bundle);
        fill_block((Filling){nystrom, &centers, data, rows + i, own, bundle, block});
        add_gram(1, block, sums);
    }
    matrix_free(buffer);
    points_free(&centers);
    comm_allreduce(data->comm, sums.at, size * size);
    const Matrix l = submatrix(nystrom->factor, k, k, trailing, trailing);
    mirror_lower(sums);
    solve_left(l, submatrix(sums, k, 0, trailing, k + trailing));
    solve_right(submatrix(sums, k, k, size - k, trailing), transpose(l));
}

void nystrom_accumulate(Nystrom *nystrom, const Data *data, size_t bundle) {
    size_t *rows = first_numbers(data->n);
    matrix_clear(nystrom->sums);
    sum_rows(nystrom, data, rows, data->n, bundle, nystrom->sums);
    FREE(rows);
}

Status nystrom_weights(Matrix sums, double lambda, double shift, double *w) {
    const size_t m = sums.rows - EXTRA;
    for (size_t j = 0; j < m; j++) {
        w[j] = *entry(sums, m, j) - shift * *entry(sums, m + 1, j);
        *entry(sums, j, j) += lambda;
    }
    const Matrix a = submatrix(sums, 0, 0, m, m);
    if (!cholesky(a))
        return failure(RAISE_LAMBDA, "the system over the centres is singular");
    cholesky_solve(a, vector_view(w, m));
    return SUCCESS;
}

// Writes the centres' coefficients L⁻ᵀw and the mean to one output of f. It destroys `sums`.
static Status solve_sums(const Nystrom *nystrom, Matrix sums, double lambda, bool no_center,
                         const Expansion *f, size_t output) {
    const size_t m = nystrom->m;
    const Matrix w = vector_view(f->coefficients + output * m, m);
    const double shift =
        no_center ? -nystrom->offset : *entry(sums, m + 1, m) / *entry(sums, m + 1, m + 1);
    const Status status = nystrom_weights(sums, lambda, shift, w.at);
    solve_left(transpose(nystrom->factor), w);
    f->bias[output] = nystrom->offset + shift;
    return status;
}

// One output for each λ, fitted to all rows but those summed in `left_out`, if it is given.
static Status solve_without(const Nystrom *nystrom, const double *left_out, bool no_center,
                            const double *lambda, size_t count, Expansion *f) {
    const size_t size = nystrom->sums.rows;
    *f = expansion_new(&nystrom->kernel, nystrom->centers, nystrom->m, nystrom->p, count);
    const Matrix sums = matrix_new(size, size);
    Status status = SUCCESS;
    for (size_t l = 0; l < count && !status.failed; l++) {
        matrix_copy(nystrom->sums, sums);
        if (left_out)
            add_multiple(sums.at, -1, left_out, size * size);
        status = solve_sums(nystrom, sums, lambda[l], no_center, f, l);
    }
    matrix_free(sums);
    return status;
}

Status nystrom_solve(const Nystrom *nystrom, double lambda, bool no_center, Expansion *f) {
    return solve_without(nystrom, NULL, no_center, &lambda, 1, f);
}

// Writes f's outputs for a fold's rows to their places in `out`.
static void predict_fold(const Expansion *f, const Data *data, const Folds *folds, size_t fold,
                         double *out) {
    size_t held = 0, *rows = fold_rows(folds, data->n, fold, true, &held);
    for (size_t first = 0; first < held; first += PREDICTED_AT_ONCE) {
        const size_t count = min_size(PREDICTED_AT_ONCE, held - first);
        double *x = data_rows(data, rows + first, count), *values = expansion_predict(f, x, count);
        for (size_t i = 0; i < count; i++)
            for (size_t l = 0; l < f->outputs; l++)
                out[l * data->n + rows[first + i]] = values[i * f->outputs + l];
        FREE(values);
        FREE(x);
    }
    FREE(rows);
}

Status nystrom_cross_validate(Nystrom *nystrom, const Data *data, const Folds *folds,
                              bool no_center, const double *lambda, size_t count, double *out) {
    const size_t size = nystrom->sums.rows;
    require_matrices(nystrom->m, folds->count + 1);
    const Matrix parts = matrix_new(size * size, folds->count);
    for (size_t fold = 0; fold < folds->count; fold++) {
        size_t held = 0, *rows = fold_rows(folds, data->n, fold, true, &held);
        sum_rows(nystrom, data, rows, held, 1, matrix_view(entry(parts, 0, fold), size, size));
        add_multiple(nystrom->sums.at, 1, entry(parts, 0, fold), size * size);
        FREE(rows);
    }
    Status status = SUCCESS;
    for (size_t fold = 0; fold < folds->count && !status.failed; fold++) {
        Expansion f;
        status = solve_without(nystrom, entry(parts, 0, fold), no_center, lambda, count, &f);
        predict_fold(&f, data, folds, fold, out);
        expansion_free(&f);
    }
    matrix_free(parts);
    return status;
}

void nystrom_free(Nystrom *nystrom) {
    kernel_free(&nystrom->kernel);
    FREE(nystrom->centers);
    matrix_free(nystrom->factor);
    matrix_free(nystrom->sums);
    *nystrom = (Nystrom){0};
}
