#include "model/platt.h"

#include "base/memory.h"
#include "numeric/bulk.h"
#include "solve/newton.h"

// A row with the soft target t is a positive row of weight t and a negative one of weight 1 − t,
// which makes this a logistic regression. It runs on standardised scores.
Status platt_fit(const double *f, const double *y, size_t n, Platt *platt) {
    const Moments scores = bulk_of(f, n, 1).near;
    const double sd = scores.sd > 0 ? scores.sd : 1;
    const double positives = ((double)n + sum(y, n)) / 2, negatives = (double)n - positives;
    Data doubled = {
        .n = 2 * n, .y = NEW(double, 2 * n), .weight = NEW(double, 2 * n), .classes = 2};
    for (size_t i = 0; i < n; i++) {
        const double target = y[i] > 0 ? (positives + 1) / (positives + 2) : 1 / (negatives + 2);
        doubled.y[2 * i] = 1;
        doubled.weight[2 * i] = target;
        doubled.y[2 * i + 1] = -1;
        doubled.weight[2 * i + 1] = 1 - target;
    }
    Glm glm = glm_new(&doubled, &(size_t){1}, 1, LOSS_LOGISTIC);
    for (size_t i = 0; i < 2 * n; i++)
        *entry(glm_design(&glm), 1, i) = (f[i / 2] - scores.mean) / sd;
    const Status status = newton_solve(&glm, &(NewtonOutcome){0});
    *platt = (Platt){scores.mean, -glm.theta.at[1] / sd, -glm.theta.at[0]};
    glm_free(&glm);
    data_free(&doubled);
    return status;
}

double platt_probability(const Platt *platt, double f) {
    return sigmoid(-(platt->a * (f - platt->center) + platt->b));
}
