#include "eval/synthetic.h"

#include "numeric/array.h"

enum { ARC_STEPS = 256 };

void synthetic_blobs(Random *random, double noise, Sample *sample) {
    const double center = 1.3;
    for (size_t i = 0; i < sample->n; i++) {
        double *x = sample->x + i * sample->p;
        const double y = sample->y[i] = (double)(i % 2);
        for (size_t d = 0; d < sample->p; d++)
            x[d] = (2 * y - 1) * center + noise * random_normal(random);
        sample->eta[i] = sigmoid(2 * center * sum(x, sample->p) / square(noise));
    }
}

// The nodes of Simpson's rule along the upper unit half circle.
typedef struct {
    double cosine[ARC_STEPS + 1], sine[ARC_STEPS + 1], log_weight[ARC_STEPS + 1];
} Arc;

static Arc upper_arc(void) {
    Arc arc;
    for (size_t k = 0; k <= ARC_STEPS; k++) {
        arc.sine[k] = sin(M_PI * (double)k / ARC_STEPS);
        arc.cosine[k] = cos(M_PI * (double)k / ARC_STEPS);
        arc.log_weight[k] = log(k == 0 || k == ARC_STEPS ? 1 : k % 2 ? 4 : 2);
    }
    return arc;
}

// The log density of the blurred arc at (u, v), up to a constant.
static double arc_log_density(const Arc *arc, double u, double v, double noise) {
    double terms[ARC_STEPS + 1];
    for (size_t k = 0; k <= ARC_STEPS; k++)
        terms[k] = arc->log_weight[k] -
                   (square(u - arc->cosine[k]) + square(v - arc->sine[k])) / (2 * square(noise));
    return log_sum_exp(terms, ARC_STEPS + 1);
}

void synthetic_moons(Random *random, double noise, Sample *sample) {
    const Arc arc = upper_arc();
    for (size_t i = 0; i < sample->n; i++) {
        double *x = sample->x + i * sample->p;
        const double angle = M_PI * random_uniform(random), y = (double)(i % 2);
        x[0] = y > 0 ? 1 - cos(angle) : cos(angle);
        x[1] = y > 0 ? 0.5 - sin(angle) : sin(angle);
        sample->y[i] = sample->eta[i] = y;
        if (noise == 0)
            continue;
        x[0] += noise * random_normal(random);
        x[1] += noise * random_normal(random);
        sample->eta[i] = sigmoid(arc_log_density(&arc, 1 - x[0], 0.5 - x[1], noise) -
                                 arc_log_density(&arc, x[0], x[1], noise));
    }
}

void synthetic_friedman(Random *random, double noise, Sample *sample) {
    for (size_t i = 0; i < sample->n; i++) {
        double *x = sample->x + i * sample->p;
        for (size_t d = 0; d < sample->p; d++)
            x[d] = random_uniform(random);
        const double f =
            10 * sin(M_PI * x[0] * x[1]) + 20 * square(x[2] - 0.5) + 10 * x[3] + 5 * x[4];
        sample->y[i] = f + noise * random_normal(random);
    }
}

void synthetic_sine(Random *random, double noise, Sample *sample) {
    for (size_t i = 0; i < sample->n; i++) {
        sample->x[i] = 10 * random_uniform(random);
        sample->y[i] = sin(sample->x[i]) + noise * random_normal(random);
    }
}
