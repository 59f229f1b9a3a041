// Puts a GP's four parts together: a kernel, a likelihood, the criterion that is searched, and the
// posterior that predicts.
#include "model/gp.h"

#include "base/memory.h"
#include "gp/search.h"
#include "model/auto_gp.h"
#include "numeric/copies.h"
#include "solve/basis.h"

typedef struct {
    const Likelihood *likelihood;
    Prior prior;
    Posterior posterior;
    bool mean_only, latent;
    // Of the fit, and not saved.
    SearchOutcome search; // zeroed if there was none
    double evidence;      // on all rows, or NaN
} Gp;

static Task task(const void *settings) {
    return (Task){.aim = ((const GpSettings *)settings)->classify ? AIM_CLASSES : AIM_VALUES};
}

static Status resolve(void *state, const Data *train, size_t seed) {
    GpSettings *settings = state;
    settings->seed = seed;
    return resolve_kernel(&settings->kernel, train);
}

// The rows as the search takes them: about `origin`, with a standardised target, and without
// copies, which would pass for measurements that have no noise.
static Data search_data(const Gp *gp, const Data *data, const double *origin) {
    size_t count = 0, *rows = originals_of(data);
    for (size_t i = 0; i < data->n; i++)
        if (rows[i] == i)
            rows[count++] = i;
    if (count < data->n)
        note("some train rows are copies of others; the search counts each once");
    const Data standard = data_subset(data, rows, count);
    const double mean = data->classes ? 0 : moments(data->y, data->n, 1).mean;
    for (size_t i = 0; i < count; i++) {
        add_multiple(standard.x + i * data->p, -1, origin, data->p);
        standard.y[i] = (standard.y[i] - mean) / gp->prior.unit;
    }
    free(rows);
    return standard;
}

static Status learn_prior(Gp *gp, const GpSettings *settings, const Data *data,
                          const double *origin) {
    Data standard = search_data(gp, data, origin);
    const Status status =
        search_prior(gp->likelihood, &standard, sets_kernel_scale(&settings->kernel),
                     settings->seed, &gp->prior, &gp->search);
    data_free(&standard);
    if (status.failed)
        return status;
    if (gp->search.is_all_noise)
        warn_with(
            LOOK_HARDER,
            "the search found nothing but noise, so the features hardly affect the predictions");
    else if (!gp->search.is_peak)
        warn_with(TRY_ANOTHER_KERNEL,
                  "the search stopped before the marginal likelihood had reached a peak");
    return SUCCESS;
}

// Scaling each feature on its own would round away the digits of one that lies far from 0. So
// with a γ for each, the posterior works about `origin`.
static Status condition(Gp *gp, const GpSettings *settings, const Data *data,
                        const double *origin) {
    RidgeSettings solver = settings->ridge;
    if (solver.solver == SOLVER_AUTO && !settings->mean_only)
        solver.solver = SOLVER_DIRECT;
    double *moved = origin ? less_origin(data->x, data->n, data->p, origin) : NULL;
    Data seen = *data;
    seen.x = moved ? moved : data->x;
    const Status status =
        gp->likelihood->condition(&gp->prior, &seen, &solver, &gp->posterior, &gp->evidence);
    gp->posterior.mean.origin = origin ? COPY(double, origin, data->p) : NULL;
    free(moved);
    return status.failed || gp->mean_only ? status : posterior_prepare(&gp->posterior);
}

static Status fit(const void *given, const Data *data, void *state) {
    const GpSettings *settings = given;
    if (settings->classify)
        memory_require(bytes_for(data->n, 2 * data->n), "GP classification", GIVE_UP_LAPLACE);
    else if (!settings->mean_only)
        memory_require(posterior_bytes(data->n), "the predictive sd", GIVE_UP_THE_SD);
    const double sd = moments(data->y, data->n, 1).sd;
    const bool searches = !settings->fixed && sd > 0, has_ard = searches && settings->ard;
    if (!settings->fixed && !searches)
        warn("the target is constant, so no hyper-parameter was learned");
    Gp *gp = state;
    *gp = (Gp){.likelihood = settings->classify ? &LOGISTIC : &GAUSSIAN,
               .prior = {.kernel = chosen_kernel(&settings->kernel, has_ard ? data->p : 1),
                         .variance = settings->variance,
                         .noise = settings->classify ? 0 : settings->noise,
                         .unit = sd > 0 && !settings->classify ? sd : 1},
               .mean_only = settings->mean_only,
               .latent = settings->latent,
               .evidence = NAN};
    double *origin = leaf_traits(settings->kernel.kind)->is_stationary ? basis_center(data)
                                                                       : NEW(double, data->p);
    Status status = searches ? learn_prior(gp, settings, data, origin) : SUCCESS;
    if (!status.failed)
        status = condition(gp, settings, data, has_ard ? origin : NULL);
    free(origin);
    return status;
}

static Prediction predict(const void *state, const double *x, size_t rows) {
    const Gp *gp = state;
    double *mean = expansion_predict(&gp->posterior.mean, x, rows);
    if (gp->mean_only)
        return (Prediction){.pred = mean};
    Prior prior = gp->prior;
    prior.noise = gp->latent ? 0 : prior.noise;
    double *spread = posterior_variances(&gp->posterior, x, rows);
#pragma omp parallel for
    for (size_t i = 0; i < rows; i++)
        spread[i] = gp->likelihood->observe(&prior, mean[i], prior.variance * spread[i]);
    return gp->likelihood->has_noise ? (Prediction){.pred = mean, .sd = spread}
                                     : (Prediction){.pred = mean, .prob = spread};
}

static void release(void *state) {
    Gp *gp = state;
    kernel_free(&gp->prior.kernel);
    posterior_free(&gp->posterior);
}

static void report_lengthscales(Report *report, const Kernel *kernel, const Names *names) {
    double *lengthscale = NEW(double, names->p);
    for (size_t d = 0; d < names->p; d++)
        lengthscale[d] = sqrt(0.5 / kernel->parameters[d]);
    report_each(report, "lengthscale", names->features, lengthscale, names->p);
    free(lengthscale);
}

// The posterior's, if its solver gave one, and else the search's.
static void report_evidence(Report *report, const Gp *gp) {
    const bool is_own = !isnan(gp->evidence);
    if (!is_own && gp->search.blocks == 0)
        return;
    report_number(report, "log_likelihood", is_own ? gp->evidence : gp->search.log_likelihood);
    report_text(report, "log_likelihood_kind",
                is_own || gp->search.blocks == 1 ? gp->likelihood->evidence_name
                                                 : "block-approximation");
}

static void report(const void *given, const void *state, const Names *names, Report *report) {
    const GpSettings *settings = given;
    const Gp *gp = state;
    if (settings->ard && gp->search.blocks > 0)
        report_lengthscales(report, &gp->prior.kernel, names);
    else
        report_kernel(report, &gp->prior.kernel);
    report_number(report, "variance", gp->prior.variance);
    if (gp->likelihood->has_noise) {
        report_number(report, "noise", gp->prior.noise);
        report_number(report, "lambda", gp->prior.noise / gp->prior.variance);
        report_solver(report, &gp->posterior.solve);
    }
    report_evidence(report, gp);
    if (!settings->fixed) {
        report_count(report, "search_blocks", gp->search.blocks);
        report_count(report, "evaluations", gp->search.evaluations);
    }
}

static bool review(const void *given, const void *state, const Survey *survey) {
    const GpSettings *settings = given;
    const Gp *gp = state;
    // A scale for each feature is learned past any far value or unit.
    const bool has_bad_features =
        !settings->ard && review_kernel(&settings->kernel, survey, !settings->fixed, false);
    return has_bad_features || gp->search.is_all_noise;
}

// Format 1 kept the length scales apart from the kernel, and its centres divided by them.
static void load_mean_of_format_1(Archive *file, Gp *gp, size_t p) {
    Expansion *f = &gp->posterior.mean;
    bool has_ard = false;
    double *lengthscale = NULL, *origin = NULL;
    store_flag(file, "ard", &has_ard);
    if (has_ard) {
        store_numbers(file, "origin", &origin, 1, p);
        store_numbers(file, "lengthscale", &lengthscale, 1, p);
    }
    store_number(file, "variance", &gp->prior.variance);
    expansion_store(file, f, p, 1);
    if (!has_ard)
        return;
    const Leaf leaf = *kernel_sole_leaf(&f->kernel);
    archive_check(file, leaf_traits(leaf.kind)->is_stationary, "kernel");
    for (size_t i = 0; i < f->count; i++)
        multiply_each(f->centers + i * p, lengthscale, p);
    double *gamma = NEW(double, p);
    for (size_t d = 0; d < p; d++)
        gamma[d] = *f->kernel.parameters / square(lengthscale[d]);
    Kernel old = f->kernel;
    f->kernel = kernel_of_leaf(leaf, gamma, p);
    f->origin = origin;
    kernel_free(&old);
    free(gamma);
    free(lengthscale);
}

static void store(Archive *file, void *state, const Names *names) {
    Gp *gp = state;
    Posterior *posterior = &gp->posterior;
    store_flag(file, "mean-only", &gp->mean_only);
    store_flag(file, "latent", &gp->latent);
    if (file->version == 1) {
        load_mean_of_format_1(file, gp, names->p);
    } else {
        store_number(file, "variance", &gp->prior.variance);
        expansion_store(file, &posterior->mean, names->p, 1);
    }
    archive_check(file, gp->prior.variance > 0 && posterior->mean.count > 0, "variance");
    if (names->classes) {
        store_numbers(file, "curvature", &posterior->root, 1, posterior->mean.count);
    } else {
        store_number(file, "noise", &gp->prior.noise);
        store_number(file, "jitter", &posterior->solve.jitter);
        store_number(file, "target-sd", &gp->prior.unit);
    }
    if (file->is_loading) {
        gp->likelihood = names->classes ? &LOGISTIC : &GAUSSIAN;
        posterior->diagonal =
            names->classes ? 1 : gp->prior.noise / gp->prior.variance + posterior->solve.jitter;
    }
}

// A choice of output that was saved holds when loading, and can also be made then.
static Status restore(const void *given, void *state) {
    const GpSettings *settings = given;
    Gp *gp = state;
    gp->mean_only |= settings && settings->mean_only;
    gp->latent |= settings && settings->latent;
    return gp->mean_only ? SUCCESS : posterior_prepare(&gp->posterior);
}

static bool wants_variant(const void *settings) {
    return ((const GpSettings *)settings)->is_auto;
}

static const GpSettings MEAN_ONLY = {.mean_only = true};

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
                      .restore = restore,
                      .without_sd = &MEAN_ONLY,
                      .variant = &AUTO_GP,
                      .wants_variant = wants_variant};
