#include "model/platt.h"

#include "base/memory.h"
#include "data/robust.h"
#include "solve/newton.h"

// A row with the soft target t is a positive row of weight t and a negative one of weight 1 − t,
// which makes this a logistic regression. It runs on standardised scores.
Status platt_fit(const Data *data, Platt *platt) {
    const size_t n = data->n;
    const double *f = data->x, *y = data->y, *w = data->weight;
    const Moments scores = robust_stats_of(f, n, 1).inliers;
    const double sd = scores.sd > 0 ? scores.sd : 1;
    const double positives = (sum(w, n) + dot(w, y, n)) / 2, negatives = sum(w, n) - positives;
    Data doubled = {
        .n = 2 * n, .y = NEW(double, 2 * n), .weight = NEW(double, 2 * n), .classes = 2};
    for (size_t i = 0; i < n; i++) {
        const double target = y[i] > 0 ? (positives + 1) / (positives + 2) : 1 / (negatives + 2);
        doubled.y[2 * i] = 1;
        doubled.weight[2 * i] = w[i] * target;
        doubled.y[2 * i + 1] = -1;
        doubled.weight[2 * i + 1] = w[i] * (1 - target);
    }
    Glm glm = glm_new(&doubled, &(size_t){1}, 1, LOSS_LOGISTIC);
    for (size_t i = 0; i < 2 * n; i++)
        *entry(glm_design(&glm), 1, i) = (f[i / 2] - scores.mean) / sd;
    const Status status = newton_solve(&glm, &(NewtonOutcome){0});
    *platt = (Platt){.center = scores.mean, .a = -glm.theta.at[1] / sd, .b = -glm.theta.at[0]};
    glm_free(&glm);
    data_free(&doubled);
    return status;
}

double platt_log_odds(const Platt *platt, double f) {
    return -(platt->a * (f - platt->center) + platt->b);
}

double platt_probability(const Platt *platt, double f) {
    return sigmoid(platt_log_odds(platt, f));
}

void platt_store(Archive *file, Platt *platt) {
    store_number(file, "center", &platt->center);
    store_number(file, "a", &platt->a);
    store_number(file, "b", &platt->b);
}
