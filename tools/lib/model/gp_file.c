#include "base/memory.h"
#include "model/gp_state.h"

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

static void store_exact(Archive *file, Gp *gp, size_t p) {
    Posterior *posterior = &gp->posterior;
    if (file->version == 1) {
        load_mean_of_format_1(file, gp, p);
    } else {
        store_number(file, "variance", &gp->prior.variance);
        expansion_store(file, &posterior->mean, p, 1);
    }
    archive_check(file, gp->prior.variance > 0 && posterior->mean.count > 0, "variance");
    if (!gp->likelihood->has_noise) {
        store_numbers(file, "curvature", &posterior->root, 1, posterior->mean.count);
    } else {
        store_number(file, "noise", &gp->prior.noise);
        store_number(file, "jitter", &posterior->solve.jitter);
        store_number(file, "target-sd", &gp->prior.unit);
    }
    posterior->group_variance = gp->prior.nuisance.of[GROUP_VARIANCE] / gp->prior.variance;
    if (posterior->group_variance > 0)
        store_groups(file, &posterior->group, posterior->mean.count);
    if (file->is_loading)
        posterior->diagonal = gp->likelihood->has_noise
                                  ? gp->prior.noise / gp->prior.variance + posterior->solve.jitter
                                  : 1;
}

void gp_store(Archive *file, void *state, const Names *names) {
    Gp *gp = state;
    store_flag(file, "mean-only", &gp->mean_only);
    store_flag(file, "latent", &gp->latent);
    bool has_counts = gp->likelihood == &POISSON, has_neighbors = is_local(gp);
    store_optional_flag(file, "terms", &gp->writes_terms);
    store_optional_flag(file, "counts", &has_counts);
    store_optional_flag(file, "has-neighbors", &has_neighbors);
    gp->likelihood = names->classes ? &LOGISTIC : has_counts ? &POISSON : &GAUSSIAN;
    if (file->version >= 3)
        store_nuisance(file, &gp->prior.nuisance);
    if (has_neighbors) {
        archive_check(file, !gp->writes_terms, "terms");
        store_number(file, "noise", &gp->prior.noise);
        store_number(file, "target-sd", &gp->prior.unit);
        local_store(file, &gp->local, names->p, gp->prior.nuisance.of[GROUP_VARIANCE]);
    } else {
        store_exact(file, gp, names->p);
    }
}
