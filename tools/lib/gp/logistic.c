#include "base/memory.h"
#include "gp/laplace.h"
#include "gp/likelihood.h"
#include "numeric/array.h"

static bool infer(Block *block, const Points *points, bool wants_slope) {
    Laplace fit = {.a = block->alpha, .root = NEW(double, points->count), .factor = block->slope};
    const Status status = laplace_fit(points, 1, block->data.y, wants_slope, &fit);
    block->rest = fit.log_likelihood;
    free(fit.root);
    return !status.failed;
}

static Evidence combine(double rows, double quadratic, double rest) {
    (void)rows;
    (void)quadratic;
    return (Evidence){rest, 1};
}

static double baseline(double rows, double total, double squares) {
    (void)squares;
    const double share = (rows + total) / 2 / rows;
    return rows * (share * log(share) + (1 - share) * log(1 - share));
}

static Status condition(const Prior *prior, const Data *data, const RidgeSettings *solver,
                        Posterior *posterior, double *evidence) {
    (void)solver;
    const size_t n = data->n;
    *posterior = (Posterior){.mean = expansion_new(&prior->kernel, data->x, n, data->p, 1),
                             .root = NEW(double, n),
                             .diagonal = 1,
                             .factor = matrix_new(n, n)};
    Laplace fit = {
        .a = posterior->mean.coefficients, .root = posterior->root, .factor = posterior->factor};
    Points points = points_new(&prior->kernel, data->x, n, data->p);
    const Status status = laplace_fit(&points, prior->variance, data->y, false, &fit);
    points_free(&points);
    scale_by(posterior->mean.coefficients, prior->variance, n);
    *evidence = fit.log_likelihood;
    return status;
}

// The mean of the logistic function over a normal distribution, which is the chance that a normal
// variable exceeds a logistic one. The trapezoid rule runs over the narrower of the two, where the
// integrand is smooth and the error falls exponentially.
static double observe(const Prior *prior, double mean, double variance) {
    (void)prior;
    const double sd = sqrt(variance);
    const bool is_narrow = sd <= 1.5;
    const int steps = is_narrow ? 18 : 40;
    double total = 0, mass = 0;
    for (int i = -steps; i <= steps; i++) {
        const double t = i * (is_narrow ? 0.4 : 0.7);
        const double density = is_narrow ? exp(-t * t / 2) : sigmoid(t) * sigmoid(-t);
        total +=
            density * (is_narrow ? sigmoid(mean + sd * t) : erfc((t - mean) / (sd * M_SQRT2)) / 2);
        mass += density;
    }
    return total / mass;
}

const Likelihood LOGISTIC = {.evidence_name = "laplace",
                             .most_amplitude = 1e5,
                             .infer = infer,
                             .combine = combine,
                             .baseline = baseline,
                             .condition = condition,
                             .observe = observe};
