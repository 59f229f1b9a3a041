#include "learn/pegasos.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "numeric/random.h"

// Step t on one row. The optimum has ‖w‖² ≤ 2/λ, so w is kept in that ball.
static void step(Linear *now, const double *row, double y, double weight, double t) {
    const double push = y * linear_score(now, 0, row) < 1 ? weight * y / (now->lambda * t) : 0;
    for (size_t d = 0; d < now->p; d++)
        now->w[d] = (1 - 1 / t) * now->w[d] + push * (row[d] - now->center[d]);
    *now->b += push;
    const double excess = push != 0 ? dot(now->w, now->w, now->p) * now->lambda / 2 : 0;
    for (size_t d = 0; excess > 1 && d < now->p; d++)
        now->w[d] /= sqrt(excess);
}

// Nothing shrinks the bias, so its path wanders. Given w the loss is piecewise linear in b, with
// a kink at y − w·x for each row, and least where the kinks passed outweigh the positive rows.
static void settle_bias(Linear *model, const Data *data) {
    double *kink = NEW(double, data->n), slope = 0;
    *model->b = 0;
    for (size_t i = 0; i < data->n; i++) {
        kink[i] = data->y[i] - linear_score(model, 0, data->x + i * data->p);
        slope -= data->y[i] > 0 ? data->weight[i] : 0;
    }
    size_t *order = sort_order(kink, data->n), k = 0;
    while (k + 1 < data->n && (slope += data->weight[order[k]]) < 0)
        k++;
    *model->b =
        slope == 0 && k + 1 < data->n ? (kink[order[k]] + kink[order[k + 1]]) / 2 : kink[order[k]];
    free(kink);
    free(order);
}

static double objective_of(const Linear *model, const Data *data) {
    double loss = 0;
    for (size_t i = 0; i < data->n; i++)
        loss += data->weight[i] *
                fmax(0, 1 - data->y[i] * linear_score(model, 0, data->x + i * data->p));
    return model->lambda / 2 * dot(model->w, model->w, model->p) +
           loss / sum(data->weight, data->n);
}

void pegasos_fit(Linear *model, const Data *data, double lambda, size_t epochs, size_t seed) {
    const size_t n = data->n, steps = n * epochs, averaged = steps - steps / 2;
    const double mean_weight = sum(data->weight, n) / (double)n;
    Linear now = linear_new(data, LOSS_HINGE, lambda);
    *model = linear_new(data, LOSS_HINGE, lambda);
    Random *random = random_new(seed);
    for (size_t epoch = 0, t = 1; epoch < epochs; epoch++) {
        progress("stepping", (double)epoch / (double)epochs);
        size_t *order = random_permutation(random, n);
        for (size_t k = 0; k < n; k++, t++) {
            const size_t i = order[k];
            step(&now, data->x + i * data->p, data->y[i], data->weight[i] / mean_weight, (double)t);
            for (size_t d = 0; t > steps / 2 && d < data->p; d++)
                model->w[d] += now.w[d] / (double)averaged;
        }
        free(order);
    }
    settle_bias(model, data);
    model->objective = objective_of(model, data);
    model->iterations = steps;
    random_free(random);
    linear_free(&now);
}
