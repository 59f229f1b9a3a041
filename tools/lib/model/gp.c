#include "model/gp.h"

#include "base/memory.h"
#include "base/message.h"
#include "gp/laplace.h"
#include "gp/search.h"
#include "numeric/bulk.h"
#include "numeric/copies.h"
#include "solve/basis.h"

enum {
    BLOCK = 1536,            // rows whose variances are found together
    LARGEST_INVERTED = 4000, // up to here dtrmm is enough faster than dtrsm to repay an inverse
};

static void require_factor(size_t n, bool classify) {
    memory_require(bytes_for(n, classify ? 2 * n : n + BLOCK),
                   classify ? "GP classification" : "the predictive sd",
                   classify ? GIVE_UP_LAPLACE : GIVE_UP_THE_SD);
}

static double *kernel_inputs(const Gp *gp, const double *x, size_t rows, size_t p) {
    double *z = COPY(double, x, rows *p);
    for (size_t i = 0; gp->lengthscale && i < rows * p; i++)
        z[i] = (z[i] - gp->center[i % p]) / gp->lengthscale[i % p];
    return z;
}

// The rows as the search takes them: about `center`, with a standardised target, and without
// copies, which would pass for measurements that have no noise.
static Data search_data(const Gp *gp, const Data *data, const double *center, bool classify) {
    size_t count = 0, *rows = originals_of(data);
    for (size_t i = 0; i < data->n; i++)
        if (rows[i] == i)
            rows[count++] = i;
    if (count < data->n)
        note("some train rows are copies of others; the search counts each once");
    Data standard = data_subset(data, rows, count);
    standard.classes = classify ? 2 : 0;
    for (size_t i = 0; i < count * data->p; i++)
        standard.x[i] -= center[i % data->p];
    const double mean = moments(data->y, data->n, 1).mean;
    if (!classify)
        for (size_t i = 0; i < count; i++)
            standard.y[i] = (standard.y[i] - mean) / gp->target_sd;
    free(rows);
    return standard;
}

static void learn_hyper(Gp *gp, const Data *data, Kernel *kernel, const GpSettings *settings) {
    double *center = kernel_is_stationary(kernel) ? basis_center(data) : NEW(double, data->p);
    Data standard = search_data(gp, data, center, settings->classify);
    const Hyper found = hyper_learn(&standard, kernel, settings->variance, settings->noise,
                                    settings->ard, settings->seed);
    if (found.is_all_noise)
        warn("the search found nothing but noise, so the features hardly affect the predictions; "
             "if they should, try standardize, --ard or another --kernel");
    else if (!found.converged)
        warn("the search stopped before the marginal likelihood had reached a peak; try "
             "standardize, or another --kernel");
    data_free(&standard);
    gp->variance = found.variance;
    gp->noise = found.noise;
    gp->log_likelihood = found.log_likelihood;
    gp->blocks = gp->search_blocks = found.blocks;
    gp->evaluations = found.evaluations;
    kernel->gamma = settings->ard ? 0.5 : 0.5 / square(*found.lengthscale);
    if (settings->ard) {
        gp->center = center;
        gp->lengthscale = found.lengthscale;
    } else {
        free(center);
        free(found.lengthscale);
    }
}

// The posterior mean is kernel ridge with λ = noise/variance, in whatever units the target has.
static void fit_regression(Gp *gp, const Data *data, const Kernel *kernel,
                           const GpSettings *settings) {
    RidgeSettings ridge = settings->ridge;
    ridge.lambda = gp->noise / gp->variance;
    if (ridge.solver == SOLVER_AUTO && !settings->mean_only)
        ridge.solver = SOLVER_DIRECT;
    ridge_fit(&gp->mean, data, kernel, &ridge);
    if (!gp->mean.factor.at)
        return;
    const double n = (double)data->n;
    double quadratic = 0;
    for (size_t i = 0; i < data->n; i++)
        quadratic += (data->y[i] - *gp->mean.f.bias) / gp->target_sd *
                     (gp->mean.f.coefficients[i] / gp->target_sd);
    gp->log_likelihood = -(quadratic / gp->variance + cholesky_log_determinant(gp->mean.factor) +
                           n * log(2 * M_PI * gp->variance)) /
                         2;
    gp->blocks = 1;
}

static void fit_classifier(Gp *gp, const Data *data, const Kernel *kernel) {
    const size_t n = data->n;
    gp->mean.f = expansion_new(kernel, COPY(double, data->x, n * data->p), n, data->p, 1);
    Points points = points_new(data->x, n, data->p);
    const Laplace fit =
        laplace_fit(kernel, gp->variance, &points, data->y, gp->mean.f.coefficients, NULL);
    points_free(&points);
    for (size_t i = 0; i < n; i++)
        gp->mean.f.coefficients[i] *= gp->variance;
    gp->mean.factor = fit.factor;
    gp->root = fit.root;
    gp->log_likelihood = fit.log_likelihood;
    gp->blocks = 1;
}

void gp_fit(Gp *gp, const Data *data, const Kernel *kernel, const GpSettings *settings) {
    if (settings->classify || !settings->mean_only)
        require_factor(data->n, settings->classify);
    const double sd = moments(data->y, data->n, 1).sd;
    *gp = (Gp){.variance = settings->variance,
               .noise = settings->noise,
               .target_sd = sd > 0 && !settings->classify ? sd : 1};
    Kernel chosen = *kernel;
    if (!settings->fixed && sd > 0)
        learn_hyper(gp, data, &chosen, settings);
    else if (!settings->fixed)
        warn("the target is constant, so no hyper-parameter was learned");
    if (isnan(chosen.gamma))
        chosen.gamma = kernel_default_gamma(data);
    Data seen = *data;
    seen.x = kernel_inputs(gp, data->x, data->n, data->p);
    if (settings->classify)
        fit_classifier(gp, &seen, &chosen);
    else
        fit_regression(gp, &seen, &chosen, settings);
    free(seen.x);
}

static void prepare_factor(Gp *gp, const Points *points) {
    Ridge *mean = &gp->mean;
    if (!mean->factor.at) {
        require_factor(points->count, false);
        mean->factor = gp->root ? laplace_factor(&mean->f.kernel, points, gp->root)
                                : ridge_factor(&mean->f.kernel, points,
                                               gp->noise / gp->variance + mean->jitter, NULL);
    }
    if (!mean->factor.at)
        fail("the kernel matrix is singular, so there is no sd; raise --noise or use --mean-only");
    if (!gp->factor_inverted && points->count <= LARGEST_INVERTED) {
        triangular_invert(mean->factor);
        gp->factor_inverted = true;
    }
}

// variance · (k(z, z) − ‖L⁻¹Sk‖²), where S is the identity for regression.
static double *latent_variances(Gp *gp, const double *z, size_t rows) {
    const Expansion *f = &gp->mean.f;
    const size_t n = f->count;
    Points points = points_new(f->centers, n, f->dim);
    prepare_factor(gp, &points);
    double *variance = kernel_diagonal(&f->kernel, z, rows, f->dim);
    const Matrix buffer = matrix_new(n, min_size(BLOCK, rows));
    for (size_t first = 0; first < rows; first += BLOCK) {
        progress("predictive variances", (double)first / (double)rows);
        const Matrix k = submatrix(buffer, 0, 0, n, min_size(BLOCK, rows - first));
        kernel_matrix(&f->kernel, &points, z + first * f->dim, k);
        if (gp->root)
#pragma omp parallel for
            for (size_t c = 0; c < k.columns; c++)
                for (size_t i = 0; i < n; i++)
                    k.at[c * n + i] *= gp->root[i];
        (gp->factor_inverted ? multiply_triangular : solve_left)(gp->mean.factor, k);
#pragma omp parallel for
        for (size_t c = 0; c < k.columns; c++)
            variance[first + c] =
                gp->variance * fmax(0, variance[first + c] - dot(k.at + c * n, k.at + c * n, n));
    }
    free(buffer.at);
    points_free(&points);
    return variance;
}

Prediction gp_predict(Gp *gp, const double *x, size_t rows, GpOutput output) {
    double *z = kernel_inputs(gp, x, rows, gp->mean.f.dim);
    double *mean = expansion_predict(&gp->mean.f, z, rows);
    double *spread = output == GP_MEAN ? NULL : latent_variances(gp, z, rows);
    free(z);
    const double noise = output == GP_OBSERVED_SD ? gp->noise : 0;
#pragma omp parallel for
    for (size_t i = 0; i < (spread ? rows : 0); i++)
        spread[i] = gp->root ? expected_sigmoid(mean[i], sqrt(spread[i]))
                             : gp->target_sd * sqrt(spread[i] + noise);
    return (Prediction){
        .pred = mean, .prob = gp->root ? spread : NULL, .sd = gp->root ? NULL : spread};
}

void gp_free(Gp *gp) {
    ridge_free(&gp->mean);
    free(gp->center);
    free(gp->lengthscale);
    free(gp->root);
}
