// K = ΦᵀΦ + R, where φ(x) = L⁻¹k(Z, x) for some rows Z with K(Z, Z) = LLᵀ. So f = φᵀβ + r, with
// β ~ N(0, I). Given neighbours N and w = (R(N, N) + noise)⁻¹R(N, x),
//
//     f(x) = wᵀy(N) + gᵀβ + an error of variance R(x, x) − wᵀR(N, x),   g = φ(x) − Φ(N)w.
//
// Taking each train row's neighbours from the rows before it makes those errors independent, and
// then β comes from a linear regression.
#include "gp/vecchia.h"

#include "base/memory.h"
#include "gp/conditioning_set.h"
#include "kernel/nearest.h"
#include "numeric/array.h"

#include <string.h>

enum { BATCH = 1024 };
static const double DEPENDENT = 1e-8;    // of the greatest variance, what a row of Z must add
static const double MOST_LEVERAGE = 0.9; // which the approximation can overshoot

struct Vecchia {
    Observed observed;
    VecchiaSizes sizes;
    Nearest *index;
    double *centers; // Z
    Points basis;
    Matrix whitener;  // L⁻¹
    Matrix phi;       // a column for each train row
    Matrix beta;      // its mean: a column for each output
    Matrix beta_root; // the inverse of its precision's Cholesky factor
};

// Rows to be forecast: new ones, or train rows, which are not their own neighbours.
typedef struct {
    size_t count;
    const double *x;          // the new rows, or all the train rows
    const size_t *train_rows; // or NULL
    bool looks_back;          // at earlier rows alone
    bool is_rough;            // with as few neighbours as that, and no variance from the basis
} Batch;

static Matrix basis_at(const Vecchia *v, const double *x, size_t count) {
    const Matrix phi = matrix_new(v->basis.count, count);
    if (phi.rows > 0) {
        kernel_matrix(&v->basis, x, phi);
        multiply_triangular(v->whitener, phi);
    }
    return phi;
}

static void choose_basis(Vecchia *v) {
    const Observed *o = &v->observed;
    const size_t offered = min_size(v->sizes.basis, o->n);
    const Matrix k = matrix_new(offered, offered);
    Points points = points_new(o->kernel, o->x, offered, o->p);
    kernel_gram(&points, k);
    double greatest = 0;
    for (size_t i = 0; i < offered; i++)
        greatest = fmax(greatest, *entry(k, i, i));
    size_t *order = NEW(size_t, offered);
    const size_t rank = cholesky_pivoted(k, DEPENDENT * greatest, order);
    v->whitener = matrix_copy_lower(submatrix(k, 0, 0, rank, rank));
    triangular_invert(v->whitener);
    v->centers = gather(o->x, o->p, order, rank);
    v->basis = points_new(o->kernel, v->centers, rank, o->p);
    points_free(&points);
    matrix_free(k);
    FREE(order);
}

// `self` is the train row that follows its neighbours in `rest`, or SIZE_MAX for a new row.
static void add_noise(const Observed *o, const Locale *locale, size_t self, Matrix rest) {
    const size_t m = locale->count, size = self == SIZE_MAX ? m : m + 1;
    for (size_t j = 0; j < m; j++)
        *entry(rest, j, j) += o->noise / o->weight[locale->rows[j]];
    if (o->effects.variance == 0)
        return;
    size_t *group = NEW(size_t, size);
    for (size_t j = 0; j < size; j++)
        group[j] = o->effects.group[j < m ? locale->rows[j] : self];
    group_effects_add((GroupEffects){group, o->effects.variance},
                      submatrix(rest, 0, 0, size, size));
    FREE(group);
}

// Turns φ(x) into g, adds wᵀy(N) to `mean`, and returns the error's variance. `phi` is room for the
// neighbours' and the row's own.
static double lean_on_neighbors(const Vecchia *v, const Locale *locale, Matrix phi, size_t self,
                                const double *x, double *g, double *mean) {
    const Observed *o = &v->observed;
    const size_t m = locale->count;
    Points points = locale_gather(locale, o->kernel, o->x, x);
    const Matrix rest = locale_covariance(locale, &points);
    points_free(&points);
    if (phi.rows > 0) {
        for (size_t j = 0; j <= m; j++)
            memcpy(entry(phi, 0, j), j < m ? entry(v->phi, 0, locale->rows[j]) : g,
                   phi.rows * sizeof *g);
        add_gram(-1, transpose(submatrix(phi, 0, 0, phi.rows, m + 1)), rest);
    }
    add_noise(o, locale, self, rest);
    const double variance = locale_solve(locale, NULL);
    if (isnan(variance))
        return *mean = NAN;
    if (phi.rows > 0)
        multiply(-1, submatrix(phi, 0, 0, phi.rows, m), vector_view(locale->w, m), 1,
                 vector_view(g, phi.rows));
    for (size_t j = 0; j < m; j++)
        add_multiple(mean, locale->w[j], o->y + locale->rows[j] * o->outputs, o->outputs);
    return variance;
}

// Adds what the neighbours say to a zeroed forecast, and returns g for each row: a new matrix.
static Matrix localize(const Vecchia *v, Batch batch, Forecast out) {
    const Observed *o = &v->observed;
    const bool wants_few = batch.looks_back || batch.is_rough;
    const size_t wanted = min_size(wants_few ? v->sizes.earlier : v->sizes.neighbors, o->n);
    const Matrix g =
        batch.train_rows
            ? matrix_view(gather(v->phi.at, v->phi.rows, batch.train_rows, batch.count),
                          v->phi.rows, batch.count)
            : basis_at(v, batch.x, batch.count);
#pragma omp parallel
    {
        Locale locale = locale_new(wanted, o->p);
        const Matrix phi = matrix_new(g.rows, wanted + 1);
#pragma omp for schedule(dynamic, 16)
        for (size_t i = 0; i < batch.count; i++) {
            const size_t self = batch.train_rows ? batch.train_rows[i] : SIZE_MAX;
            const double *x = batch.x + (batch.train_rows ? self : i) * o->p;
            locale.count = nearest_find(v->index, x, batch.looks_back ? self : o->n, self, wanted,
                                        locale.rows);
            out.variance[i] = lean_on_neighbors(v, &locale, phi, self, x, entry(g, 0, i),
                                                out.mean + i * o->outputs);
        }
        locale_free(&locale);
        matrix_free(phi);
    }
    return g;
}

static Forecast forecast_new(size_t rows, size_t outputs) {
    return (Forecast){NEW(double, rows *outputs), NEW(double, rows)};
}

// Adds some train rows' terms to β's precision and to the right side of its equations.
static void add_to_regression(const Vecchia *v, const size_t *rows, size_t count) {
    const Observed *o = &v->observed;
    Forecast local = forecast_new(count, o->outputs);
    const Matrix g = localize(v, (Batch){count, o->x, rows, .looks_back = true}, local);
    const Matrix left = matrix_view(local.mean, o->outputs, count);
    for (size_t i = 0; i < count; i++) {
        const double sd = sqrt(local.variance[i] + o->noise / o->weight[rows[i]]);
        scale_by(entry(g, 0, i), 1 / sd, g.rows);
        for (size_t c = 0; c < o->outputs; c++)
            *entry(left, c, i) = (o->y[rows[i] * o->outputs + c] - *entry(left, c, i)) / sd;
    }
    add_gram(1, g, v->beta_root);
    multiply(1, g, transpose(left), 1, v->beta);
    matrix_free(g);
    forecast_free(&local);
}

static void regress(Vecchia *v) {
    const size_t n = v->observed.n, rank = v->basis.count;
    size_t *rows = first_numbers(n);
    v->beta = matrix_new(rank, v->observed.outputs);
    v->beta_root = matrix_new(rank, rank);
    for (size_t first = 0; first < n; first += BATCH) {
        progress("conditioning on neighbours", (double)first / (double)n);
        add_to_regression(v, rows + first, min_size(BATCH, n - first));
    }
    for (size_t j = 0; j < rank; j++)
        *entry(v->beta_root, j, j) += 1;
    if (!cholesky(v->beta_root))
        matrix_fill(v->beta, NAN);
    cholesky_solve(v->beta_root, v->beta);
    triangular_invert(v->beta_root);
    FREE(rows);
}

Vecchia *vecchia_fit(const Observed *observed, const double *scale, VecchiaSizes sizes) {
    Vecchia *v = NEW(Vecchia, 1);
    v->observed = *observed;
    v->sizes = sizes;
    v->index = nearest_new(observed->x, observed->n, observed->p, scale);
    if (sizes.basis > 0)
        choose_basis(v);
    else
        v->basis = points_new(observed->kernel, observed->x, 0, observed->p);
    v->phi = basis_at(v, observed->x, observed->n);
    if (v->basis.count > 0)
        regress(v);
    return v;
}

void vecchia_set_groups(Vecchia *v, const size_t *group) {
    nearest_set_groups(v->index, group);
}

void vecchia_free(Vecchia *v) {
    if (!v)
        return;
    nearest_free(v->index);
    points_free(&v->basis);
    FREE(v->centers);
    matrix_free(v->whitener);
    matrix_free(v->phi);
    matrix_free(v->beta);
    matrix_free(v->beta_root);
    FREE(v);
}

// β has seen a train row. With h its leverage, leaving it out divides its residual and the variance
// of its observation by 1 − h.
static void discount_own_row(const Observed *o, size_t row, double from_beta, double *mean,
                             double *variance) {
    const double noise = o->noise / o->weight[row], *y = o->y + row * o->outputs;
    const double kept = 1 - fmin(from_beta / (*variance + noise), MOST_LEVERAGE);
    for (size_t c = 0; c < o->outputs; c++)
        mean[c] = y[c] - (y[c] - mean[c]) / kept;
    *variance = (*variance + noise) / kept - noise;
}

// It destroys g.
static void add_basis_variance(const Vecchia *v, Batch batch, Matrix g, Forecast out) {
    const Observed *o = &v->observed;
    multiply_triangular(v->beta_root, g);
    for (size_t i = 0; i < batch.count; i++) {
        const double from_beta = blas_dot(entry(g, 0, i), entry(g, 0, i), g.rows);
        if (batch.train_rows)
            discount_own_row(o, batch.train_rows[i], from_beta, out.mean + i * o->outputs,
                             out.variance + i);
        else
            out.variance[i] += from_beta;
    }
}

static void forecast_batch(const Vecchia *v, Batch batch, Forecast out) {
    const Observed *o = &v->observed;
    const Matrix g = localize(v, batch, out);
    if (g.rows == 0) {
        matrix_free(g);
        return;
    }
    multiply(1, transpose(v->beta), g, 1, matrix_view(out.mean, o->outputs, batch.count));
    if (!batch.is_rough)
        add_basis_variance(v, batch, g, out);
    matrix_free(g);
}

static Forecast forecast_all(const Vecchia *v, Batch all) {
    const Observed *o = &v->observed;
    const Forecast out = forecast_new(all.count, o->outputs);
    for (size_t first = 0; first < all.count; first += BATCH) {
        progress("predicting from neighbours", (double)first / (double)all.count);
        const Batch batch = {
            min_size(BATCH, all.count - first), all.train_rows ? all.x : all.x + first * o->p,
            .train_rows = all.train_rows ? all.train_rows + first : NULL, .is_rough = all.is_rough};
        forecast_batch(v, batch, (Forecast){out.mean + first * o->outputs, out.variance + first});
    }
    return out;
}

Forecast vecchia_predict(const Vecchia *v, const double *x, size_t rows) {
    return forecast_all(v, (Batch){rows, .x = x});
}

double *vecchia_rough_means(const Vecchia *v, const double *x, size_t rows) {
    const Forecast forecast = forecast_all(v, (Batch){rows, .x = x, .is_rough = true});
    FREE(forecast.variance);
    return forecast.mean;
}

Forecast vecchia_leave_out(const Vecchia *v, const size_t *rows, size_t count) {
    return forecast_all(v, (Batch){count, v->observed.x, .train_rows = rows});
}
