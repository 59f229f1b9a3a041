#include "solve/sketch.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "numeric/random.h"

enum { BLOCK = 96 };

typedef struct {
    const Points *points;
    Points own;
    Sketch sketch;
    double *residual; // the diagonal of K − FFᵀ, on this rank's rows
    double noise;     // what rounding leaves of it
} Builder;

// Systematic sampling: `count` equally spaced marks along the cumulative diagonal.
static size_t draw_pivots(Random *random, const double *residual, size_t n, size_t count,
                          size_t *pivots) {
    const double spacing = sum(residual, n) / (double)count;
    double mark = random_uniform(random) * spacing, reached = 0;
    size_t drawn = 0;
    for (size_t i = 0; i < n && drawn < count; i++)
        if ((reached += residual[i]) > mark) {
            pivots[drawn++] = i;
            mark += spacing * (floor((reached - mark) / spacing) + 1);
        }
    return drawn;
}

// The pivots' rows of F, one to a column, from whichever ranks hold them.
static Matrix rows_of_f(const Sketch *sketch, const size_t *pivots, size_t count) {
    const Matrix rows = matrix_new(sketch->f.columns, count);
    for (size_t c = 0; c < rows.rows; c++)
        for (size_t k = 0; k < count; k++)
            if (pivots[k] - sketch->span.first < sketch->span.count)
                *entry(rows, c, k) = *entry(sketch->f, pivots[k] - sketch->span.first, c);
    comm_allreduce(sketch->comm, rows.at, rows.rows * count);
    return rows;
}

// Appends the columns (K − FFᵀ)[:, S] L⁻ᵀ, where LLᵀ = (K − FFᵀ)[S, S] and S is the pivots that
// are not near-copies of each other. Returns how many.
static size_t add_columns(Builder *b, const size_t *pivots, size_t count) {
    const size_t p = b->points->dim, rank = b->sketch.f.columns;
    double *x = gather(b->points->rows, p, pivots, count);
    Points drawn = points_new(b->points->kernel, x, count, p);
    const Matrix rows = rows_of_f(&b->sketch, pivots, count), corner = matrix_new(count, count);
    kernel_gram(&drawn, corner);
    add_gram(-1, transpose(rows), corner);
    size_t order[BLOCK];
    const size_t kept = cholesky_pivoted(corner, b->noise, order);

    double *kept_x = gather(x, p, order, kept), *kept_rows = gather(rows.at, rank, order, kept);
    const Matrix added = submatrix(b->sketch.f, 0, rank, b->own.count, kept);
    kernel_matrix(&b->own, kept_x, added);
    multiply(-1, b->sketch.f, matrix_view(kept_rows, rank, kept), 1, added);
    solve_right(added, transpose(submatrix(corner, 0, 0, kept, kept)));
    for (size_t c = 0; c < kept; c++)
        for (size_t i = 0; i < added.rows; i++) {
            const double residual = b->residual[i] - square(*entry(added, i, c));
            b->residual[i] = residual > 0 ? residual : 0;
        }
    b->sketch.f.columns += kept;

    points_free(&drawn);
    FREE(x);
    matrix_free(rows);
    matrix_free(corner);
    FREE(kept_x);
    FREE(kept_rows);
    return kept;
}

// Adds a block of columns, and returns whether there were any worth adding.
static bool grow(Builder *b, Random *random, size_t most_rank, double enough) {
    const size_t n = b->points->count, rank = b->sketch.f.columns;
    double *residual = comm_gather(b->sketch.comm, b->residual, 1, b->sketch.span);
    const double trace = sum(residual, n);
    b->sketch.unexplained = trace / (double)n;
    size_t pivots[BLOCK], count = 0;
    if (rank < most_rank && trace > enough)
        count = draw_pivots(random, residual, n, min_size(BLOCK, most_rank - rank), pivots);
    FREE(residual);
    return count > 0 && add_columns(b, pivots, count) > 0;
}

Sketch sketch_new(const Communicator *comm, const Points *points, size_t most_rank, double enough) {
    const size_t n = points->count, p = points->dim;
    const Span span = comm_divide(comm, n);
    const double *x = points->rows + span.first * p;
    Builder b = {.points = points,
                 .own = points_new(points->kernel, x, span.count, p),
                 .sketch = {.comm = comm, .span = span, .f = matrix_new(span.count, most_rank)},
                 .residual = kernel_diagonal(points->kernel, x, span.count, p)};
    b.sketch.f.columns = 0;
    b.noise = 1e-12 * comm_total(comm, sum(b.residual, span.count)) / (double)n;
    Random *random = random_new(0);
    while (grow(&b, random, most_rank, enough))
        progress("preconditioning", (double)b.sketch.f.columns / (double)most_rank);
    random_free(random);
    points_free(&b.own);
    FREE(b.residual);
    return b.sketch;
}
