#include "gp/auto/link.h"

#include "base/memory.h"
#include "data/data.h"
#include "numeric/array.h"
#include "numeric/optimize.h"

static const double USUAL[] = {[LINK_SLOPE] = 1, [LINK_POWER] = 0.7, [LINK_SOFTNESS] = 0.05};
static const double PRIOR_SD[] = {
    [LINK_SLOPE] = 1.2, [LINK_POWER] = 0.7, [LINK_SOFTNESS] = 0.7, [LINK_BIASES] = 0.3};
static const double WIDEST = 8; // the bound on any θ

typedef struct {
    double slope, power, softness;
} Shape;

static Shape shape_of(const Link *link) {
    const double rarest = link->classes > 2 ? 1 : fmin(*link->base, 1 - *link->base);
    return (Shape){.slope = USUAL[LINK_SLOPE] * exp(link->theta[LINK_SLOPE]),
                   .power = USUAL[LINK_POWER] * exp(link->theta[LINK_POWER]),
                   .softness = fmin(USUAL[LINK_SOFTNESS], rarest / 2 + 1e-4) *
                               exp(link->theta[LINK_SOFTNESS])};
}

static double share_of(const Link *link, const double *mean, size_t k) {
    if (link->classes > 2)
        return link->base[k] + mean[k];
    return k == 1 ? *link->base + *mean : 1 - *link->base - *mean;
}

// ln softplus(t), and its derivative. Far below 0 they are t and 1.
static double log_softplus(double t) {
    return t < -30 ? t : log(softplus(t));
}

static double log_softplus_derivative(double t) {
    return t < -30 ? 1 : sigmoid(t) / softplus(t);
}

void link_scores(const Link *link, const double *mean, double *scores) {
    const Shape s = shape_of(link);
    for (size_t k = 0; k < link->classes; k++) {
        const double m = share_of(link, mean, k);
        scores[k] =
            s.slope * m + s.power * log_softplus(m / s.softness) + link->theta[LINK_BIASES + k];
    }
}

double link_loss(const Link *link, const double *mean, const double *shares, double weight,
                 double *by_mean, double *grad_theta) {
    const Shape s = shape_of(link);
    double *scores = NEW(double, link->classes);
    link_scores(link, mean, scores);
    const double total = log_sum_exp(scores, link->classes),
                 loss = total - dot(shares, scores, link->classes);
    for (size_t k = 0; k < link->classes; k++) {
        const double by_score = weight * (exp(scores[k] - total) - shares[k]);
        const double m = share_of(link, mean, k), t = m / s.softness;
        const double by_t = by_score * s.power * log_softplus_derivative(t);
        grad_theta[LINK_SLOPE] += by_score * s.slope * m;
        grad_theta[LINK_POWER] += by_score * s.power * log_softplus(t);
        grad_theta[LINK_SOFTNESS] -= by_t * t;
        grad_theta[LINK_BIASES + k] += by_score;
        const double by_share = by_score * s.slope + by_t / s.softness;
        if (link->classes > 2)
            by_mean[k] += by_share;
        else
            *by_mean += k == 1 ? by_share : -by_share;
    }
    FREE(scores);
    return weight * loss;
}

double link_penalty(const Link *link, double weight, double *grad_theta) {
    double penalty = 0;
    for (size_t j = 0; j < link_size(link->classes); j++) {
        const double precision = weight / square(PRIOR_SD[min_size(j, LINK_BIASES)]);
        penalty += precision * square(link->theta[j]) / 2;
        grad_theta[j] += precision * link->theta[j];
    }
    return penalty;
}

typedef struct {
    Link link;
    const double *means, *shares, *weight;
    size_t count;
} LinkData;

static double held_out_loss(const double *theta, double *gradient, void *context) {
    const LinkData *rows = context;
    const Link link = {.classes = rows->link.classes, .base = rows->link.base, .theta = theta};
    const size_t outputs = score_count(link.classes);
    double *unused = NEW(double, outputs);
    double loss = link_penalty(&link, 1, gradient);
    for (size_t i = 0; i < rows->count; i++)
        loss += link_loss(&link, rows->means + i * outputs, rows->shares + i * link.classes,
                          rows->weight[i], unused, gradient);
    FREE(unused);
    return loss;
}

void link_fit(Link link, const double *means, const double *shares, const double *weight,
              size_t count, double *theta) {
    const size_t size = link_size(link.classes);
    double *lower = filled(size, -WIDEST), *upper = filled(size, WIDEST);
    LinkData rows = {
        .link = link, .means = means, .shares = shares, .weight = weight, .count = count};
    minimize(held_out_loss, &rows,
             (Search){.dimension = size,
                      .lower = lower,
                      .upper = upper,
                      .tolerance = 1e-3,
                      .gradient_tolerance = 1,
                      .most_evaluations = 80},
             theta);
    FREE(lower);
    FREE(upper);
}
