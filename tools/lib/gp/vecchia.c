// K = ΦᵀΦ + R, where φ(x) = L⁻¹k(Z, x) for the inducing points Z, with K(Z, Z) = LLᵀ. So
// f = φᵀβ + r, with β ~ N(0, I). Given neighbours N and w = (R(N, N) + noise)⁻¹R(N, x),
//
//     f(x) = wᵀy(N) + gᵀβ + an error of variance R(x, x) − wᵀR(N, x),   g = φ(x) − Φ(N)w.
//
// Taking each train row's neighbours from the rows before it makes those errors independent, and
// then β comes from a linear regression.
#include "gp/vecchia.h"

#include "base/jobs.h"
#include "gp/conditioning_set.h"
#include "kernel/nearest.h"
#include "kernel/structure.h"
#include "numeric/array.h"

#include <stdatomic.h>
#include <string.h>

enum { BATCH = 256, ROWS_A_JOB = 16, ROWS_A_BLOCK = 32, MOST_SHARES = 16 };

static const double LEAST_PIVOT = 1e-8;  // of an inducing point, against the greatest variance
static const double MOST_LEVERAGE = 0.9; // which the approximation can overshoot

// φ for each train row, in blocks that are filled when first needed. One new row needs only a few.
typedef struct {
    size_t count;
    double **blocks;
    atomic_bool *is_filled;
    pthread_mutex_t mutex; // over filling
} PhiCache;

struct Vecchia {
    TrainingSet train;
    VecchiaSizes sizes;
    Nearest *index;
    size_t *chosen; // the train rows that are the inducing points
    double *z;
    Points inducing;
    Matrix whitener; // L⁻¹
    PhiCache *phi;
    Matrix beta;      // its mean: a column for each output
    Matrix beta_root; // the inverse of its precision's Cholesky factor
};

// Some rows that are conditioned on their neighbours together.
typedef struct {
    const Vecchia *v;
    size_t count, neighbors;
    const double *x;          // new rows, less the origin
    const size_t *train_rows; // in their place: rows that are not their own neighbours
    bool looks_back;          // their targets are predicted, and from the earlier rows alone
    Matrix g;                 // a column for each row
    Predictive out;           // starts zeroed
} Batch;

double *neighbor_metric(const Kernel *kernel, const double *x, size_t n, size_t p) {
    double *metric = kernel_metric(kernel, p);
    if (sum(metric, p) > 0)
        return metric;
    for (size_t d = 0; d < p; d++) {
        const double sd = moments(x + d, n, p).sd;
        metric[d] = sd > 0 ? 1 / sd : 0;
    }
    return metric;
}

static Matrix phi_at(const Vecchia *v, const double *x, size_t count) {
    const Matrix phi = matrix_new(v->inducing.count, count);
    if (phi.rows > 0) {
        kernel_matrix(&v->inducing, x, phi);
        multiply_triangular(v->whitener, phi);
    }
    return phi;
}

static PhiCache *phi_cache_new(size_t rank, size_t n) {
    PhiCache *cache = NEW(PhiCache, 1);
    const size_t count = (n + ROWS_A_BLOCK - 1) / ROWS_A_BLOCK;
    *cache = (PhiCache){.count = count,
                        .blocks = NEW(double *, count),
                        .is_filled = NEW(atomic_bool, count),
                        .mutex = PTHREAD_MUTEX_INITIALIZER};
    for (size_t b = 0; b < count; b++)
        cache->blocks[b] = allocate_uncleared(rank * ROWS_A_BLOCK, sizeof(double));
    return cache;
}

static void phi_cache_free(PhiCache *cache) {
    for (size_t b = 0; b < cache->count; b++)
        FREE(cache->blocks[b]);
    FREE(cache->blocks);
    FREE(cache->is_filled);
    FREE(cache);
}

// Two threads may compute the same block, but only one writes it.
static void fill_block(void *vecchia, size_t block) {
    const Vecchia *v = vecchia;
    PhiCache *cache = v->phi;
    if (cache->is_filled[block])
        return;
    const size_t first = block * ROWS_A_BLOCK, count = min_size(ROWS_A_BLOCK, v->train.n - first);
    const Matrix phi = phi_at(v, v->train.x + first * v->train.p, count);
    mutex_lock(&cache->mutex);
    if (!cache->is_filled[block])
        matrix_copy(phi, matrix_view(cache->blocks[block], phi.rows, count));
    cache->is_filled[block] = true;
    mutex_unlock();
    matrix_free(phi);
}

static const double *phi_of_row(const Vecchia *v, size_t row) {
    fill_block((Vecchia *)v, row / ROWS_A_BLOCK);
    return v->phi->blocks[row / ROWS_A_BLOCK] + row % ROWS_A_BLOCK * v->inducing.count;
}

static Matrix phi_of_rows(const Vecchia *v, const size_t *rows, size_t count) {
    const Matrix phi = matrix_new(v->inducing.count, count);
    for (size_t i = 0; i < count && phi.rows > 0; i++)
        memcpy(entry(phi, 0, i), phi_of_row(v, rows[i]), phi.rows * sizeof(double));
    return phi;
}

// Pivoted Cholesky drops the candidates that the others all but determine. Returns how many are
// left.
static size_t choose_inducing_points(const TrainingSet *train, size_t candidates, size_t *chosen) {
    if (candidates == 0)
        return 0;
    const Matrix k = matrix_new(candidates, candidates);
    Points points = points_new(&train->kernel, train->x, candidates, train->p);
    kernel_gram(&points, k);
    double greatest = 0;
    for (size_t i = 0; i < candidates; i++)
        greatest = fmax(greatest, *entry(k, i, i));
    const size_t rank = cholesky_pivoted(k, LEAST_PIVOT * greatest, chosen);
    points_free(&points);
    matrix_free(k);
    return rank;
}

static Nearest *index_of(const TrainingSet *train, const double *metric, VecchiaSizes sizes,
                         const size_t *order) {
    double *own = metric ? NULL : neighbor_metric(&train->kernel, train->x, train->n, train->p);
    Nearest *index = nearest_new(train->x, train->n, train->p, metric ? metric : own,
                                 kernel_code_count(&train->kernel), order);
    FREE(own);
    if (sizes.patience > 0)
        nearest_set_patience(index, sizes.patience);
    if (train->group)
        nearest_set_groups(index, train->group);
    return index;
}

// It takes the digest's inducing points, and its order if it has one. β is left at 0.
static Vecchia *vecchia_on(const TrainingSet *train, const double *metric, VecchiaSizes sizes,
                           const VecchiaDigest *digest) {
    const size_t rank = digest->rank;
    Vecchia *v = NEW(Vecchia, 1);
    *v = (Vecchia){.train = *train,
                   .sizes = sizes,
                   .index = index_of(train, metric, sizes, digest->order),
                   .chosen = COPY(size_t, digest->inducing, rank),
                   .z = gather(train->x, train->p, digest->inducing, rank),
                   .whitener = matrix_new(rank, rank),
                   .phi = phi_cache_new(rank, train->n),
                   .beta = matrix_new(rank, train->outputs),
                   .beta_root = matrix_new(rank, rank)};
    v->inducing = points_new(&v->train.kernel, rank > 0 ? v->z : train->x, rank, train->p);
    if (rank == 0)
        return v;
    kernel_gram(&v->inducing, v->whitener);
    if (cholesky(v->whitener))
        triangular_invert(v->whitener);
    else
        matrix_fill(v->whitener, NAN);
    return v;
}

Vecchia *vecchia_new(const TrainingSet *train, const double *metric, VecchiaSizes sizes) {
    const size_t candidates = min_size(sizes.inducing, train->n);
    VecchiaDigest start = {.inducing = NEW(size_t, candidates)};
    start.rank = choose_inducing_points(train, candidates, start.inducing);
    Vecchia *v = vecchia_on(train, metric, sizes, &start);
    vecchia_digest_free(&start);
    return v;
}

Vecchia *vecchia_restore(const TrainingSet *train, const double *metric, VecchiaSizes sizes,
                         const VecchiaDigest *digest) {
    const size_t rank = digest->rank;
    Vecchia *v = vecchia_on(train, metric, sizes, digest);
    matrix_copy(matrix_view(digest->beta, rank, train->outputs), v->beta);
    const double *column = digest->beta_root;
    for (size_t j = 0; j < rank; column += rank - j++)
        memcpy(entry(v->beta_root, j, j), column, (rank - j) * sizeof *column);
    return v;
}

VecchiaDigest vecchia_digest(const Vecchia *v) {
    const size_t rank = v->inducing.count;
    const VecchiaDigest digest = {.rank = rank,
                                  .inducing = COPY(size_t, v->chosen, rank),
                                  .order = COPY(size_t, nearest_order(v->index), v->train.n),
                                  .beta = NEW(double, rank * v->train.outputs),
                                  .beta_root = NEW(double, rank *(rank + 1) / 2)};
    matrix_copy(v->beta, matrix_view(digest.beta, rank, v->train.outputs));
    double *column = digest.beta_root;
    for (size_t j = 0; j < rank; column += rank - j++)
        memcpy(column, entry(v->beta_root, j, j), (rank - j) * sizeof *column);
    return digest;
}

void vecchia_free(Vecchia *v) {
    if (!v)
        return;
    nearest_free(v->index);
    points_free(&v->inducing);
    FREE(v->chosen);
    FREE(v->z);
    matrix_free(v->whitener);
    phi_cache_free(v->phi);
    matrix_free(v->beta);
    matrix_free(v->beta_root);
    FREE(v);
}

// For row i, turns φ(x) into g, and writes wᵀy(N) and the error's variance. `phi` is room for the
// neighbours' φ and the row's own.
static void condition_row(const Batch *batch, size_t i, ConditioningSet *set, Matrix phi) {
    const Vecchia *v = batch->v;
    const TrainingSet *train = &v->train;
    const size_t self = batch->train_rows ? batch->train_rows[i] : NOT_A_TRAIN_ROW;
    const double *x = batch->train_rows ? train->x + self * train->p : batch->x + i * train->p;
    const size_t m = set->count =
        batch->looks_back ? nearest_find(v->index, x, self, SIZE_MAX, batch->neighbors, set->rows)
                          : nearest_find(v->index, x, train->n, self, batch->neighbors, set->rows);
    const Matrix r = conditioning_covariance(set, x, batch->looks_back ? self : NOT_A_TRAIN_ROW);
    double *g = entry(batch->g, 0, i), *mean = batch->out.mean + i * train->outputs;
    if (phi.rows > 0) {
        for (size_t j = 0; j <= m; j++)
            memcpy(entry(phi, 0, j), j < m ? phi_of_row(v, set->rows[j]) : g, phi.rows * sizeof *g);
        add_gram(-1, transpose(submatrix(phi, 0, 0, phi.rows, m + 1)), r);
    }
    batch->out.variance[i] = conditioning_solve(set, NULL);
    if (isnan(batch->out.variance[i])) {
        matrix_fill(vector_view(mean, train->outputs), NAN);
        return;
    }
    if (phi.rows > 0)
        multiply(-1, submatrix(phi, 0, 0, phi.rows, m), vector_view(set->w, m), 1,
                 vector_view(g, phi.rows));
    for (size_t j = 0; j < m; j++)
        add_multiple(mean, set->w[j], train->y + set->rows[j] * train->outputs, train->outputs);
}

static void condition_some_rows(void *context, size_t job) {
    const Batch *batch = context;
    ConditioningSet set = conditioning_set_new(&batch->v->train, batch->neighbors);
    const Matrix phi = matrix_new(batch->g.rows, batch->neighbors + 1);
    for (size_t i = job * ROWS_A_JOB; i < min_size((job + 1) * ROWS_A_JOB, batch->count); i++)
        condition_row(batch, i, &set, phi);
    matrix_free(phi);
    conditioning_set_free(&set);
}

// Fills `out` with wᵀy(N) and the errors' variances, and makes g, which the caller frees.
static void condition_on_neighbors(Batch *batch) {
    const Vecchia *v = batch->v;
    const size_t count = batch->count;
    batch->neighbors = min_size(batch->neighbors, v->train.n);
    batch->g =
        batch->train_rows ? phi_of_rows(v, batch->train_rows, count) : phi_at(v, batch->x, count);
    parallel_for(condition_some_rows, batch, (count + ROWS_A_JOB - 1) / ROWS_A_JOB, true);
}

// β's precision and the right side of its equations, side by side, summed over shares of the rows.
typedef struct {
    const Vecchia *v;
    size_t *rows, count;
    Matrix *sums; // for each share
} Regression;

static void add_to_regression(const Vecchia *v, const size_t *rows, size_t count, Matrix sums) {
    const size_t outputs = v->train.outputs, rank = sums.rows;
    Batch batch = {.v = v,
                   .count = count,
                   .neighbors = v->sizes.conditioning,
                   .train_rows = rows,
                   .looks_back = true,
                   .out = predictive_new(count, outputs)};
    condition_on_neighbors(&batch);
    const Matrix residual = matrix_view(batch.out.mean, outputs, count);
    for (size_t i = 0; i < count; i++) {
        const double noise = v->train.noise / v->train.weight[rows[i]];
        const double sd = sqrt(batch.out.variance[i] < noise ? noise : batch.out.variance[i]);
        scale_by(entry(batch.g, 0, i), 1 / sd, batch.g.rows);
        for (size_t c = 0; c < outputs; c++)
            *entry(residual, c, i) =
                (v->train.y[rows[i] * outputs + c] - *entry(residual, c, i)) / sd;
    }
    add_gram(1, batch.g, sums);
    multiply(1, batch.g, transpose(residual), 1, submatrix(sums, 0, rank, rank, outputs));
    matrix_free(batch.g);
    predictive_free(&batch.out);
}

static void sum_share(void *context, size_t share) {
    const Regression *r = context;
    const Vecchia *v = r->v;
    const size_t n = v->train.n, from = n * share / r->count, to = n * (share + 1) / r->count;
    r->sums[share] = matrix_new(v->beta.rows, v->beta.rows + v->beta.columns);
    for (size_t first = from; first < to; first += BATCH) {
        progress("conditioning on neighbours", (double)first / (double)n);
        add_to_regression(v, r->rows + first, min_size(BATCH, to - first), r->sums[share]);
    }
}

void vecchia_fit(Vecchia *v) {
    const size_t n = v->train.n, rank = v->inducing.count;
    if (rank == 0)
        return;
    parallel_for(fill_block, v, v->phi->count, true);
    Regression r = {
        .v = v, .rows = first_numbers(n), .count = min_size(1 + n / BATCH, MOST_SHARES)};
    r.sums = NEW(Matrix, r.count);
    parallel_for(sum_share, &r, r.count, true);
    matrix_clear(v->beta);
    matrix_clear(v->beta_root);
    for (Matrix *sums = r.sums; sums < r.sums + r.count; sums++) {
        add_multiple(v->beta_root.at, 1, sums->at, rank * rank);
        add_multiple(v->beta.at, 1, entry(*sums, 0, rank), rank * v->beta.columns);
        matrix_free(*sums);
    }
    for (size_t j = 0; j < rank; j++)
        *entry(v->beta_root, j, j) += 1;
    if (!cholesky(v->beta_root))
        matrix_fill(v->beta, NAN);
    cholesky_solve(v->beta_root, v->beta);
    triangular_invert(v->beta_root);
    FREE(r.sums);
    FREE(r.rows);
}

// β has seen a train row. With h its leverage, leaving it out divides its residual and the variance
// of its target by 1 − h.
static void discount_own_row(const TrainingSet *train, size_t row, double from_beta, double *mean,
                             double *variance) {
    const double noise = train->noise / train->weight[row], *y = train->y + row * train->outputs;
    const double kept = 1 - fmin(from_beta / (*variance + noise), MOST_LEVERAGE);
    for (size_t c = 0; c < train->outputs; c++)
        mean[c] = y[c] - (y[c] - mean[c]) / kept;
    *variance = (*variance + noise) / kept - noise;
}

// Adds gᵀβ to the means, and its variance if that is needed. It destroys g.
static void add_smooth_part(const Batch *batch, GpNeed need) {
    const Vecchia *v = batch->v;
    const Matrix g = batch->g, mean = matrix_view(batch->out.mean, v->train.outputs, batch->count);
    multiply(1, transpose(v->beta), g, 1, mean);
    if (need < NEED_VARIANCES)
        return;
    multiply_triangular(v->beta_root, g);
    for (size_t i = 0; i < batch->count; i++) {
        const double from_beta = blas_dot(entry(g, 0, i), entry(g, 0, i), g.rows);
        if (batch->train_rows)
            discount_own_row(&v->train, batch->train_rows[i], from_beta, entry(mean, 0, i),
                             batch->out.variance + i);
        else
            batch->out.variance[i] += from_beta;
    }
}

// Of new rows x, or else of some train rows, each left out.
typedef struct {
    const Vecchia *v;
    const double *x;
    const size_t *train_rows;
    size_t rows;
    GpNeed need;
    Predictive out;
} Request;

static void predict_batch(void *context, size_t first, size_t end) {
    const Request *r = context;
    const Vecchia *v = r->v;
    const TrainingSet *train = &v->train;
    progress("predicting from neighbours", (double)first / (double)r->rows);
    double *moved =
        r->train_rows ? NULL : about_origin(train, r->x + first * train->p, end - first);
    Batch batch = {
        .v = v,
        .count = end - first,
        .neighbors = r->need == NEED_ROUGH_MEANS ? v->sizes.conditioning : v->sizes.neighbors,
        .x = moved,
        .train_rows = r->train_rows ? r->train_rows + first : NULL,
        .out = {.mean = r->out.mean + first * train->outputs, .variance = r->out.variance + first}};
    condition_on_neighbors(&batch);
    if (batch.g.rows > 0)
        add_smooth_part(&batch, r->need);
    matrix_free(batch.g);
    FREE(moved);
}

static Predictive predict(const Vecchia *v, const double *x, const size_t *train_rows, size_t rows,
                          GpNeed need) {
    Predictive all = predictive_new(rows, v->train.outputs);
    parallel_ranges(predict_batch, &(Request){v, x, train_rows, rows, need, all}, rows, BATCH);
    if (need < NEED_VARIANCES) {
        FREE(all.variance);
        all.variance = NULL;
    }
    return all;
}

Predictive vecchia_predict(const Vecchia *v, const double *x, size_t rows, GpNeed need) {
    return predict(v, x, NULL, rows, need);
}

double *vecchia_fitted_means(const Vecchia *v) {
    Vecchia about_zero = *v; // the train rows have had the origin taken off already
    about_zero.train.origin = NULL;
    return predict(&about_zero, v->train.x, NULL, v->train.n, NEED_MEANS).mean;
}

Predictive vecchia_leave_out(const Vecchia *v, const size_t *rows, size_t count) {
    return predict(v, NULL, rows, count, NEED_LEAVE_OUT);
}
