#include "eval/synthetic.h"

#include "numeric/array.h"

Outcome synthetic_blobs(Random *random, size_t i, double noise, double *x, size_t p) {
    const double center = 1.3, y = (double)(i % 2);
    for (size_t d = 0; d < p; d++)
        x[d] = (2 * y - 1) * center + noise * random_normal(random);
    return (Outcome){y, sigmoid(2 * center * sum(x, p) / square(noise))};
}

// The log density at (u, v) of the blurred upper unit half circle, up to a constant, by
// Simpson's rule along the arc.
static double arc_log_density(double u, double v, double noise) {
    enum { STEPS = 256 };
    static double cosine[STEPS + 1], sine[STEPS + 1], log_weight[STEPS + 1];
    for (size_t k = 0; cosine[STEPS] == 0; k++) {
        sine[k] = sin(M_PI * (double)k / STEPS);
        cosine[k] = cos(M_PI * (double)k / STEPS);
        log_weight[k] = log(k == 0 || k == STEPS ? 1 : k % 2 ? 4 : 2);
    }
    double terms[STEPS + 1];
    for (size_t k = 0; k <= STEPS; k++)
        terms[k] =
            log_weight[k] - (square(u - cosine[k]) + square(v - sine[k])) / (2 * square(noise));
    return log_sum_exp(terms, STEPS + 1);
}

Outcome synthetic_moons(Random *random, size_t i, double noise, double *x, size_t p) {
    const double angle = M_PI * random_uniform(random), y = (double)(i % 2);
    x[0] = y > 0 ? 1 - cos(angle) : cos(angle);
    x[1] = y > 0 ? 0.5 - sin(angle) : sin(angle);
    if (noise == 0)
        return (Outcome){y, y};
    for (size_t d = 0; d < p; d++)
        x[d] += noise * random_normal(random);
    return (Outcome){y, sigmoid(arc_log_density(1 - x[0], 0.5 - x[1], noise) -
                                arc_log_density(x[0], x[1], noise))};
}

Outcome synthetic_friedman(Random *random, size_t i, double noise, double *x, size_t p) {
    (void)i;
    for (size_t d = 0; d < p; d++)
        x[d] = random_uniform(random);
    const double f = 10 * sin(M_PI * x[0] * x[1]) + 20 * square(x[2] - 0.5) + 10 * x[3] + 5 * x[4];
    return (Outcome){f + noise * random_normal(random), NAN};
}

Outcome synthetic_sine(Random *random, size_t i, double noise, double *x, size_t p) {
    (void)i;
    (void)p;
    x[0] = 10 * random_uniform(random);
    return (Outcome){sin(x[0]) + noise * random_normal(random), NAN};
}
