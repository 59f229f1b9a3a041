// The fields of a saved GP.
#include "model/gp_state.h"
#include "numeric/array.h"

// Format 1 kept the length scales apart from the kernel, and its centres divided by them.
static void load_mean_of_format_1(Archive *file, Prior *prior, Expansion *f, size_t p) {
    bool has_ard = false;
    double *lengthscale = NULL, *origin = NULL;
    store_flag(file, "ard", &has_ard);
    if (has_ard) {
        store_numbers(file, "origin", &origin, 1, p);
        store_numbers(file, "lengthscale", &lengthscale, 1, p);
    }
    store_number(file, "variance", &prior->variance);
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
    FREE(gamma);
    FREE(lengthscale);
}

static void store_nuisance(Archive *file, Nuisance *nuisance) {
    static const char *const NAMES[] = {
        [DISPERSION] = "dispersion", [GROUP_VARIANCE] = "group-variance"};
    for (size_t k = 0; k < NUISANCES; k++) {
        store_number(file, NAMES[k], &nuisance->of[k]);
        archive_check(file, nuisance->of[k] >= 0, NAMES[k]);
    }
}

static void store_groups(Archive *file, TrainingSet *train) {
    const bool is_loading = !train->group;
    double *codes = is_loading ? NULL : NEW(double, train->n);
    for (size_t i = 0; !is_loading && i < train->n; i++)
        codes[i] = (double)train->group[i];
    store_numbers(file, "groups", &codes, 1, train->n);
    if (is_loading) {
        train->group = NEW(size_t, train->n);
        for (size_t i = 0; i < train->n; i++) {
            archive_check(file, codes[i] >= 0 && codes[i] < (double)train->n, "groups");
            train->group[i] = (size_t)codes[i];
        }
    }
    FREE(codes);
}

// An exact posterior is saved as its mean function, whose centres are the train rows.
static void store_mean(Archive *file, Gp *gp, size_t p) {
    Posterior *posterior = &gp->posterior;
    Expansion f = exact_mean(&posterior->train, &posterior->exact, &gp->center);
    if (file->version == 1) {
        load_mean_of_format_1(file, &gp->prior, &f, p);
    } else {
        store_number(file, "variance", &gp->prior.variance);
        expansion_store(file, &f, p, 1);
    }
    archive_check(file, gp->prior.variance > 0 && f.count > 0, "variance");
    if (!file->is_loading)
        return;
    posterior->train =
        (TrainingSet){.kernel = f.kernel,
                      .n = f.count,
                      .p = p,
                      .outputs = 1,
                      .x = f.centers,
                      .origin = f.origin,
                      .noise = 1,
                      .weight = filled(f.count, 1),
                      .group_variance = gp->prior.nuisance.of[GROUP_VARIANCE] / gp->prior.variance};
    posterior->exact.alpha = f.coefficients;
    gp->center = *f.bias;
    FREE(f.bias);
}

// The field holds the root of each pseudo-datum's weight.
static void store_curvature(Archive *file, const TrainingSet *train) {
    double *root = file->is_loading ? NULL : NEW(double, train->n);
    for (size_t i = 0; !file->is_loading && i < train->n; i++)
        root[i] = sqrt(train->weight[i]);
    store_numbers(file, "curvature", &root, 1, train->n);
    for (size_t i = 0; file->is_loading && i < train->n; i++)
        train->weight[i] = fmax(square(root[i]), LEAST_WEIGHT);
    FREE(root);
}

static void store_exact(Archive *file, Gp *gp, size_t p) {
    store_mean(file, gp, p);
    if (!is_gaussian(gp->likelihood)) {
        store_curvature(file, &gp->posterior.train);
        return;
    }
    store_number(file, "noise", &gp->prior.noise);
    store_number(file, "jitter", &gp->solve.jitter);
    store_number(file, "target-sd", &gp->prior.unit);
    if (file->is_loading)
        gp->posterior.train.noise = gp->prior.noise / gp->prior.variance + gp->solve.jitter;
}

// A Vecchia posterior is saved as its training set.
static void store_vecchia(Archive *file, Gp *gp, size_t p) {
    TrainingSet *train = &gp->posterior.train;
    size_t neighbors = gp->posterior.sizes.conditioning, inducing = gp->posterior.sizes.inducing;
    archive_check(file, !gp->outputs.writes_terms, "terms");
    store_number(file, "noise", &gp->prior.noise);
    store_number(file, "target-sd", &gp->prior.unit);
    store_count(file, "neighbors", &neighbors);
    store_count(file, "basis", &inducing);
    kernel_store(file, &train->kernel, p);
    store_number(file, "row-noise", &train->noise);
    store_number(file, "center", &gp->center);
    store_count(file, "rows", &train->n);
    archive_check(file,
                  neighbors > 0 && neighbors < (train->n + 1) / 2 && train->noise > 0 &&
                      inducing <= MOST_INDUCING,
                  "rows");
    store_numbers(file, "origin", &train->origin, 1, p);
    store_numbers(file, "row", &train->x, train->n, p);
    store_numbers(file, "targets", &train->y, 1, train->n);
    store_numbers(file, "weights", &train->weight, 1, train->n);
    archive_check(file, smallest(train->weight, train->n) > 0, "weights");
    gp->posterior.sizes = gp_sizes(inducing, neighbors);
    train->p = p;
    train->outputs = 1;
    train->group_variance = gp->prior.nuisance.of[GROUP_VARIANCE];
}

void gp_store(Archive *file, void *state, const Names *names) {
    Gp *gp = state;
    store_flag(file, "mean-only", &gp->outputs.mean_only);
    store_flag(file, "latent", &gp->outputs.latent);
    bool has_counts = gp->likelihood == &POISSON, has_neighbors = is_vecchia(&gp->posterior);
    store_optional_flag(file, "terms", &gp->outputs.writes_terms);
    store_optional_flag(file, "counts", &has_counts);
    store_optional_flag(file, "has-neighbors", &has_neighbors);
    gp->likelihood = names->classes ? &LOGISTIC : has_counts ? &POISSON : &GAUSSIAN;
    if (file->version >= 3)
        store_nuisance(file, &gp->prior.nuisance);
    (has_neighbors ? store_vecchia : store_exact)(file, gp, names->p);
    if (gp->posterior.train.group_variance > 0)
        store_groups(file, &gp->posterior.train);
}
