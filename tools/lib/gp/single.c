// Row i's leave-one-out residual is αᵢ over the squared length of column i of L⁻¹. The rows to be
// left out are put last, so that only the last corner of L has to be inverted.
#include "gp/single.h"

#include "base/jobs.h"
#include "numeric/array.h"
#include "numeric/lapack.h"

enum { STRIP = 2 * PANEL, ATTEMPTS = 4 };

// Where rounding leaves the covariance indefinite, its diagonal is raised by this share, and then
// by ten times as much.
static const double FIRST_JITTER = 1e-5;

typedef struct {
    const TrainingSet *train;
    const size_t *order; // of its rows here
    Points points;
    double jitter;
    float *a; // the covariance, and then L
} System;

static void fill_strip(void *context, size_t number) {
    const System *s = context;
    const TrainingSet *train = s->train;
    const size_t n = train->n, first = number * STRIP;
    const Matrix k = matrix_new(n - first, min_size(STRIP, n - first));
    node_fill(&s->points, kernel_root(&train->kernel), first, (Rows){.first = first}, k);
    for (size_t c = 0; c < k.columns; c++) {
        const size_t j = first + c, row = s->order[j];
        *entry(k, c, c) += s->jitter * *entry(k, c, c) + train->noise / train->weight[row];
        for (size_t i = j; train->group_variance > 0 && i < n; i++)
            if (train->group[s->order[i]] == train->group[row])
                *entry(k, i - first, c) += train->group_variance;
        const double *column = entry(k, c, c);
        for (size_t i = j; i < n; i++)
            s->a[j * n + i] = (float)(column[i - j] < 1e30 ? column[i - j] : 1e30);
    }
    matrix_free(k);
}

static bool factorize(System *s) {
    const size_t n = s->train->n;
    for (size_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        progress("conditioning on the rows", 0);
        parallel_for(fill_strip, s, (n + STRIP - 1) / STRIP, true);
        int info = 0;
        LAPACK_spotrf("L", INT(n), s->a, INT(n), &info);
        if (info == 0 && isfinite(s->a[n * n - 1]))
            return true;
        s->jitter = fmax(10 * s->jitter, FIRST_JITTER);
    }
    return false;
}

static double *solve_for_alpha(const System *s) {
    const size_t n = s->train->n, outputs = s->train->outputs;
    float *b = NEW(float, n *outputs);
    double *alpha = NEW(double, n *outputs);
    for (size_t k = 0; k < n * outputs; k++)
        b[k] = (float)s->train->y[s->order[k % n] * outputs + k / n];
    LAPACK_spotrs("L", INT(n), INT(outputs), s->a, INT(n), b, INT(n), IGNORED_INFO);
    for (size_t k = 0; k < n * outputs; k++)
        alpha[k / n * n + s->order[k % n]] = b[k];
    FREE(b);
    return alpha;
}

// It destroys L.
static void leave_last_rows_out(const System *s, const double *alpha, size_t count, double *means) {
    const size_t n = s->train->n, outputs = s->train->outputs, first = n - count;
    LAPACK_strtri("L", "N", INT(count), s->a + first * (n + 1), INT(n), IGNORED_INFO);
    for (size_t j = first; j < n; j++) {
        double precision = 0;
        for (size_t i = j; i < n; i++)
            precision += square(s->a[j * n + i]);
        for (size_t c = 0; c < outputs; c++)
            *means++ =
                s->train->y[s->order[j] * outputs + c] - alpha[c * n + s->order[j]] / precision;
    }
}

Status single_solve(const TrainingSet *train, const size_t *rows, size_t count, Exact *exact,
                    double *left_out) {
    const size_t n = train->n;
    memory_require(single_bytes(n), "the GP", USE_FEWER_ROWS);
    size_t *order = RESIZE(size_t, other_rows(rows, count, n), n);
    for (size_t k = 0; k < count; k++)
        order[n - count + k] = rows[k];
    double *x = gather(train->x, train->p, order, n);
    System s = {.train = train,
                .order = order,
                .points = points_new(&train->kernel, x, n, train->p),
                .a = allocate_uncleared(n * n, sizeof(float))};
    const bool is_regular = factorize(&s);
    if (is_regular)
        exact->alpha = solve_for_alpha(&s);
    if (is_regular && count > 0)
        leave_last_rows_out(&s, exact->alpha, count, left_out);
    FREE(s.a);
    points_free(&s.points);
    FREE(x);
    FREE(order);
    return is_regular ? SUCCESS : failure(NO_REMEDY, "the kernel matrix is singular");
}
