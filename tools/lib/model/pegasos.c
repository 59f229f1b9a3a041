#include "model/pegasos.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "numeric/random.h"

enum { STEPS_AHEAD = 8, NUMBERS_IN_A_CACHE_LINE = 8 };

static Task task(const void *settings) {
    (void)settings;
    return (Task){.aim = AIM_CLASSES};
}

static Status resolve(void *settings, const Data *train, size_t seed) {
    (void)train;
    ((PegasosSettings *)settings)->seed = seed;
    return SUCCESS;
}

// Step t on one row. The optimum has ‖w‖² ≤ 2/λ, so w is kept in that ball. Returns whether the row
// pushed.
static bool step(Linear *now, const double *row, double y, double weight, double t) {
    const double push = y * linear_score(now, 0, row) < 1 ? weight * y / (now->lambda * t) : 0;
    const double kept = 1 - 1 / t;
#pragma omp simd
    for (size_t d = 0; d < now->p; d++)
        now->w[d] = kept * now->w[d] + push * (row[d] - now->center[d]);
    *now->b += push;
    if (push == 0)
        return false;
    const double excess = dot(now->w, now->w, now->p) * now->lambda / 2;
    if (excess > 1)
        for (size_t d = 0; d < now->p; d++)
            now->w[d] /= sqrt(excess);
    return true;
}

// The rows come in random order, so without this each step would wait for memory.
static void prefetch_row(const Data *data, size_t i) {
    for (size_t d = 0; d < data->p; d += NUMBERS_IN_A_CACHE_LINE)
        __builtin_prefetch(data->x + i * data->p + d);
    __builtin_prefetch(data->y + i);
    __builtin_prefetch(data->weight + i);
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

// Any α in [0, weight] whose two classes have equal sums bounds the optimum from below, by
// Σα − ‖Σαyx‖²/(2λ). Here α is the share of its visits on which a row pushed, scaled to suit.
static double dual_bound(const Linear *model, const Data *data, const double *pushes,
                         size_t epochs) {
    const double visits = sum(data->weight, data->n) * (double)epochs;
    double mass[2] = {0};
    for (size_t i = 0; i < data->n; i++)
        mass[data->y[i] > 0] += pushes[i] * data->weight[i] / visits;
    const double even = fmin(mass[0], mass[1]);
    if (even == 0)
        return 0;
    double *w = NEW(double, data->p);
    for (size_t i = 0; i < data->n; i++) {
        const double alpha = pushes[i] * data->weight[i] / visits * even / mass[data->y[i] > 0];
        for (size_t d = 0; d < data->p; d++)
            w[d] += alpha * data->y[i] * (data->x[i * data->p + d] - model->center[d]);
    }
    const double quadratic = dot(w, w, data->p) / model->lambda,
                 scale = fmin(1, 2 * even / quadratic);
    free(w);
    return scale * (2 * even - scale * quadratic / 2);
}

static Status fit(const void *given, const Data *data, void *state) {
    const PegasosSettings *settings = given;
    Linear *model = state;
    const size_t epochs = settings->epochs;
    const size_t n = data->n, steps = n * epochs, averaged = steps - steps / 2;
    const double mean_weight = sum(data->weight, n) / (double)n;
    Linear now = linear_new(data, LOSS_HINGE, settings->lambda);
    *model = linear_new(data, LOSS_HINGE, settings->lambda);
    double *pushes = NEW(double, n);
    Random *random = random_new(settings->seed);
    for (size_t epoch = 0, t = 1; epoch < epochs; epoch++) {
        progress("stepping", (double)epoch / (double)epochs);
        size_t *order = random_permutation(random, n);
        for (size_t k = 0; k < n; k++, t++) {
            const size_t i = order[k];
            prefetch_row(data, order[min_size(k + STEPS_AHEAD, n - 1)]);
            pushes[i] += step(&now, data->x + i * data->p, data->y[i],
                              data->weight[i] / mean_weight, (double)t);
            if (t > steps / 2)
                add_multiple(model->w, 1 / (double)averaged, now.w, data->p);
        }
        free(order);
    }
    settle_bias(model, data);
    model->objective = objective_of(model, data);
    model->iterations = steps;
    model->lower_bound = dual_bound(model, data, pushes, epochs);
    free(pushes);
    random_free(random);
    linear_release(&now);
    return SUCCESS;
}

static bool review(const void *settings, const void *state, const Survey *survey) {
    (void)settings;
    const Linear *model = state;
    const bool has_bad_scales = warn_of_far_features(survey) || warn_of_mixed_units(survey) ||
                                warn_of_muted_features(survey, model->lambda);
    const bool is_in_doubt =
        model->objective > 2 * model->lower_bound && model->objective > model->lower_bound + 0.01;
    if (is_in_doubt)
        warn_with(has_bad_scales ? NO_REMEDY : STEP_FOR_LONGER,
                  "the objective is %.3g, and the optimum may be as low as %.3g", model->objective,
                  model->lower_bound);
    return has_bad_scales || is_in_doubt;
}

const ModelType PEGASOS = {.name = "pegasos",
                           .settings_size = sizeof(PegasosSettings),
                           .size = sizeof(Linear),
                           .takes_weights = true,
                           .task = task,
                           .resolve = resolve,
                           .fit = fit,
                           .predict = linear_predict,
                           .release = linear_release,
                           .report = linear_report,
                           .review = review,
                           .store = linear_store};
