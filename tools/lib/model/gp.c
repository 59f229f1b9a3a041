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

typedef struct {
    Ridge mean;                   // a classifier uses only its expansion and its factor
    double *center, *lengthscale; // with ARD, the kernel sees (x − center)/lengthscale
    double variance, noise;
    double target_sd;
    bool mean_only, latent;
    double *root;         // a classifier's S (laplace.h)
    bool factor_inverted; // mean.factor holds L⁻¹, not L

    double log_likelihood;
    size_t blocks; // that the likelihood is summed over: 1 if exact, 0 if there is none
    size_t search_blocks, evaluations; // as in hyper.h
} Gp;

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
        warn_with(
            LOOK_HARDER,
            "the search found nothing but noise, so the features hardly affect the predictions");
    else if (!found.converged)
        warn_with(TRY_ANOTHER_KERNEL,
                  "the search stopped before the marginal likelihood had reached a peak");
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
static Status fit_regression(Gp *gp, const Data *data, const Kernel *kernel,
                             const GpSettings *settings) {
    RidgeSettings ridge = settings->ridge;
    ridge.lambda = gp->noise / gp->variance;
    if (ridge.solver == SOLVER_AUTO && !settings->mean_only)
        ridge.solver = SOLVER_DIRECT;
    const Status status = ridge_fit(&ridge, kernel, data, &gp->mean);
    if (status.failed || !gp->mean.factor.at)
        return status;
    const double n = (double)data->n;
    double quadratic = 0;
    for (size_t i = 0; i < data->n; i++)
        quadratic += (data->y[i] - *gp->mean.f.bias) / gp->target_sd *
                     (gp->mean.f.coefficients[i] / gp->target_sd);
    gp->log_likelihood = -(quadratic / gp->variance + cholesky_log_determinant(gp->mean.factor) +
                           n * log(2 * M_PI * gp->variance)) /
                         2;
    gp->blocks = 1;
    return SUCCESS;
}

static void fit_classifier(Gp *gp, const Data *data, const Kernel *kernel) {
    const size_t n = data->n;
    gp->mean.f = expansion_new(kernel, data->x, n, data->p, 1);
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

static Status prepare_factor(Gp *gp) {
    Ridge *mean = &gp->mean;
    if (gp->mean_only)
        return SUCCESS;
    if (!mean->factor.at) {
        require_factor(mean->f.count, false);
        Points points = points_new(mean->f.centers, mean->f.count, mean->f.dim);
        mean->factor = gp->root ? laplace_factor(&mean->f.kernel, &points, gp->root)
                                : ridge_factor(&mean->f.kernel, &points,
                                               gp->noise / gp->variance + mean->jitter, NULL);
        points_free(&points);
    }
    if (!mean->factor.at)
        return failure(RAISE_THE_NOISE, "the kernel matrix is singular, so there is no sd");
    gp->factor_inverted = mean->f.count <= LARGEST_INVERTED;
    if (gp->factor_inverted)
        triangular_invert(mean->factor);
    return SUCCESS;
}

static Task task(const void *settings) {
    return (Task){.aim = ((const GpSettings *)settings)->classify ? AIM_CLASSES : AIM_VALUES};
}

static Status resolve(void *state, const Data *train, size_t seed) {
    GpSettings *settings = state;
    settings->seed = seed;
    return resolve_kernel(&settings->kernel, train);
}

static Status fit(const void *given, const Data *data, void *state) {
    const GpSettings *settings = given;
    Gp *gp = state;
    if (settings->classify || !settings->mean_only)
        require_factor(data->n, settings->classify);
    const double sd = moments(data->y, data->n, 1).sd;
    *gp = (Gp){.variance = settings->variance,
               .noise = settings->noise,
               .target_sd = sd > 0 && !settings->classify ? sd : 1,
               .mean_only = settings->mean_only,
               .latent = settings->latent};
    Kernel chosen = chosen_kernel(&settings->kernel);
    if (!settings->fixed && sd > 0) {
        chosen.gamma = sets_kernel_scale(&settings->kernel) ? chosen.gamma : NAN;
        learn_hyper(gp, data, &chosen, settings);
    } else if (!settings->fixed) {
        warn("the target is constant, so no hyper-parameter was learned");
    }
    Data seen = *data;
    seen.x = kernel_inputs(gp, data->x, data->n, data->p);
    Status status = SUCCESS;
    if (settings->classify)
        fit_classifier(gp, &seen, &chosen);
    else
        status = fit_regression(gp, &seen, &chosen, settings);
    free(seen.x);
    return status.failed ? status : prepare_factor(gp);
}

// variance · (k(z, z) − ‖L⁻¹Sk‖²), where S is the identity for regression.
static double *latent_variances(const Gp *gp, const double *z, size_t rows) {
    const Expansion *f = &gp->mean.f;
    const size_t n = f->count;
    Points points = points_new(f->centers, n, f->dim);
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

static Prediction predict(const void *state, const double *x, size_t rows) {
    const Gp *gp = state;
    double *z = kernel_inputs(gp, x, rows, gp->mean.f.dim);
    double *mean = expansion_predict(&gp->mean.f, z, rows);
    double *spread = gp->mean_only ? NULL : latent_variances(gp, z, rows);
    free(z);
    const double noise = gp->latent ? 0 : gp->noise;
#pragma omp parallel for
    for (size_t i = 0; i < (spread ? rows : 0); i++)
        spread[i] = gp->root ? expected_sigmoid(mean[i], sqrt(spread[i]))
                             : gp->target_sd * sqrt(spread[i] + noise);
    return (Prediction){
        .pred = mean, .prob = gp->root ? spread : NULL, .sd = gp->root ? NULL : spread};
}

static void release(void *state) {
    Gp *gp = state;
    ridge_free(&gp->mean);
    free(gp->center);
    free(gp->lengthscale);
    free(gp->root);
}

static void report(const void *given, const void *state, const Names *names, Report *report) {
    const GpSettings *settings = given;
    const Gp *gp = state;
    if (gp->lengthscale)
        report_each(report, "lengthscale", names->features, gp->lengthscale, names->p);
    else
        report_kernel(report, &gp->mean.f.kernel);
    report_number(report, "variance", gp->variance);
    if (!settings->classify) {
        report_number(report, "noise", gp->noise);
        report_number(report, "lambda", gp->noise / gp->variance);
        report_solver(report, &gp->mean);
    }
    if (gp->blocks > 0) {
        report_number(report, "log_likelihood", gp->log_likelihood);
        report_text(report, "log_likelihood_kind",
                    gp->blocks > 1       ? "block-approximation"
                    : settings->classify ? "laplace"
                                         : "exact");
    }
    if (!settings->fixed) {
        report_count(report, "search_blocks", gp->search_blocks);
        report_count(report, "evaluations", gp->evaluations);
    }
}

static void review(const void *given, const void *model, const Survey *survey) {
    (void)model;
    const GpSettings *settings = given;
    if (settings->ard)
        warn_of_far_features(survey);
    else
        review_kernel(&settings->kernel, survey, !settings->fixed, false);
}

static void store(Archive *file, void *state, const Names *names) {
    Gp *gp = state;
    bool ard = gp->lengthscale != NULL;
    store_flag(file, "mean-only", &gp->mean_only);
    store_flag(file, "latent", &gp->latent);
    store_flag(file, "ard", &ard);
    if (ard) {
        store_numbers(file, "origin", &gp->center, 1, names->p);
        store_numbers(file, "lengthscale", &gp->lengthscale, 1, names->p);
    }
    store_number(file, "variance", &gp->variance);
    store_expansion(file, &gp->mean.f, names->p, 1);
    archive_check(file, gp->variance > 0 && gp->mean.f.count > 0, "variance");
    if (names->classes) {
        store_numbers(file, "curvature", &gp->root, 1, gp->mean.f.count);
        return;
    }
    store_number(file, "noise", &gp->noise);
    store_number(file, "jitter", &gp->mean.jitter);
    store_number(file, "target-sd", &gp->target_sd);
}

// A choice of output that was saved holds when loading, and can also be made then.
static Status restore(const void *given, void *state) {
    const GpSettings *settings = given;
    Gp *gp = state;
    gp->mean_only |= settings->mean_only;
    gp->latent |= settings->latent;
    return prepare_factor(gp);
}

const ModelType GP = {.name = "gp",
                      .settings_size = sizeof(GpSettings),
                      .size = sizeof(Gp),
                      .regresses = true,
                      .task = task,
                      .resolve = resolve,
                      .fit = fit,
                      .predict = predict,
                      .release = release,
                      .report = report,
                      .review = review,
                      .store = store,
                      .restore = restore};
