// From a GP's prior and its train rows to a posterior, and from that back to the target's units.
#include "gp/laplace.h"
#include "model/gp_state.h"
#include "numeric/array.h"

// The inducing points keep within a budget of numbers, one for each point and row. Classes and
// counts get more, since their neighbours say so little.
enum { FEWEST_INDUCING = 64, INDUCING_FOR_VALUES = 256 };
enum { BUDGET_FOR_VALUES = 1 << 22, BUDGET = 1 << 24 };

// Of the greatest prior variance. Repeated rows would make a system without noise singular.
static const double LEAST_NOISE = 1e-10;

// An expression always has some, for its cycles and trends.
static size_t inducing_for(const Gp *gp, size_t n) {
    const size_t count = is_gaussian(gp->likelihood)
                             ? min_size(INDUCING_FOR_VALUES, BUDGET_FOR_VALUES / n)
                             : min_size(MOST_INDUCING, BUDGET / n);
    if (count >= FEWEST_INDUCING)
        return count;
    return kernel_is_named(&gp->prior.kernel) ? 0 : FEWEST_INDUCING;
}

static double target_unit(const Gp *gp) {
    return is_vecchia(&gp->posterior) ? gp->prior.unit : 1;
}

// The prior covariance is this multiple of the posterior's kernel.
static double variance_unit(const Gp *gp) {
    return is_vecchia(&gp->posterior) ? 1 : gp->prior.variance;
}

static TrainingSet training_set_for(const Gp *gp, const Data *data, const Conditioning *how) {
    const Prior *prior = &gp->prior;
    const size_t n = data->n, p = data->p;
    const TrainingSet train = {
        .kernel = is_vecchia(&gp->posterior) ? kernel_scaled(prior->variance, &prior->kernel)
                                             : kernel_copy(&prior->kernel),
        .n = n,
        .p = p,
        .outputs = 1,
        .x = gather(data->x, p, how->order, n),
        .y = gather(data->y, 1, how->order, n),
        .origin = how->origin ? COPY(double, how->origin, p) : NULL,
        .noise = prior->noise / variance_unit(gp),
        .weight = filled(n, 1),
        .group = gather_counts(data->group, how->order, n),
        .group_variance = prior->nuisance.of[GROUP_VARIANCE] / variance_unit(gp)};
    for (size_t i = 0; train.origin && i < n; i++)
        add_multiple(train.x + i * p, -1, train.origin, p);
    return train;
}

static Status condition_by_laplace(Gp *gp, const Data *data, const size_t *order) {
    double *y = gather(data->y, 1, order, data->n);
    double *offset = gather(data->offset, 1, order, data->n);
    const Observations observations = {.likelihood = gp->likelihood,
                                       .y = y,
                                       .offset = offset,
                                       .center = gp->center,
                                       .dispersion = gp->prior.nuisance.of[DISPERSION],
                                       .variance = variance_unit(gp)};
    LaplaceEvidence evidence;
    const Status status = laplace_fit(&observations, &gp->posterior, &evidence);
    gp->evidence = evidence.log_likelihood;
    FREE(y);
    FREE(offset);
    return status;
}

// Of the standardised target.
static double exact_evidence(const Prior *prior, const TrainingSet *train, const Exact *exact) {
    double quadratic = 0;
    for (size_t i = 0; i < train->n; i++)
        quadratic += train->y[i] / prior->unit * (exact->alpha[i] / prior->unit);
    return -(quadratic / prior->variance + cholesky_log_determinant(exact->factor) +
             (double)train->n * log(2 * M_PI * prior->variance)) /
           2;
}

// The exact mean is kernel ridge with λ = noise/variance, in whatever units the target has.
static Status condition_on_values(Gp *gp, RidgeSettings solver) {
    TrainingSet *train = &gp->posterior.train;
    for (size_t i = 0; i < train->n; i++)
        train->y[i] = (train->y[i] - gp->center) / target_unit(gp);
    if (is_vecchia(&gp->posterior)) {
        double *diagonal = kernel_diagonal(&train->kernel, train->x, train->n, train->p);
        train->noise = fmax(train->noise, LEAST_NOISE * largest(diagonal, train->n));
        FREE(diagonal);
        return SUCCESS;
    }
    Exact *exact = &gp->posterior.exact;
    const Status status = exact_solve_by_ridge(train, solver, exact, &gp->solve);
    if (!status.failed && exact->factor.at)
        gp->evidence = exact_evidence(&gp->prior, train, exact);
    return status;
}

Status gp_condition(Gp *gp, const Data *data, const Conditioning *how) {
    Posterior *posterior = &gp->posterior;
    // Every row informs the inducing points, so a row that is left out does without them.
    const size_t inducing = how->need == NEED_LEAVE_OUT ? 0 : inducing_for(gp, data->n);
    if (how->neighbors > 0)
        posterior->sizes = gp_sizes(inducing, how->neighbors);
    posterior->train = training_set_for(gp, data, how);
    gp->center = gp->likelihood->center(data);
    Status status = is_vecchia(posterior) ? kernel_check(&posterior->train.kernel,
                                                         posterior->train.x, data->n, data->p)
                                          : SUCCESS;
    if (!status.failed)
        status = is_gaussian(gp->likelihood) ? condition_on_values(gp, how->solver)
                                             : condition_by_laplace(gp, data, how->order);
    return status.failed ? status : posterior_fit(posterior, how->need);
}

void gp_rescale(const Gp *gp, Predictive predictive, size_t rows) {
    for (size_t i = 0; i < rows; i++)
        predictive.mean[i] = gp->center + target_unit(gp) * predictive.mean[i];
    if (predictive.variance)
        scale_by(predictive.variance, variance_unit(gp), rows);
}
