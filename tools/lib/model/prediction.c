#include "model/prediction.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

Prediction prediction_of_votes(const double *shares, size_t n, size_t classes) {
    const Prediction prediction = {.pred = NEW(double, n), .label = NEW(double, n)};
    for (size_t i = 0; i < n; i++) {
        const size_t best = argmax(shares + i * classes, classes);
        prediction.pred[i] = shares[i * classes + best];
        prediction.label[i] = (double)best;
    }
    return prediction;
}

Prediction prediction_of_probabilities(const double *prob, size_t n, size_t classes) {
    Prediction prediction = prediction_of_votes(prob, n, classes);
    prediction.class_prob = COPY(double, prob, n *classes);
    prediction.classes = classes;
    return prediction;
}

Prediction prediction_by_softmax(double *scores, size_t n, size_t classes) {
    for (size_t i = 0; i < n; i++)
        softmax(scores + i * classes, classes);
    return prediction_of_probabilities(scores, n, classes);
}

Prediction prediction_of_scores(const double *scores, size_t n, bool are_log_odds) {
    Prediction prediction = {.pred = COPY(double, scores, n)};
    if (are_log_odds) {
        prediction.prob = NEW(double, n);
        for (size_t i = 0; i < n; i++)
            prediction.prob[i] = sigmoid(scores[i]);
    }
    return prediction;
}

Prediction prediction_of_log_means(const double *f, size_t n) {
    const Prediction prediction = {.pred = NEW(double, n)};
    for (size_t i = 0; i < n; i++)
        prediction.pred[i] = exp(f[i]);
    return prediction;
}

void prediction_offset(Prediction *prediction, const double *offset, size_t n) {
    const double scale = prediction->count_scale > 0 ? prediction->count_scale : 1;
    for (size_t i = 0; offset && i < n; i++) {
        const double exposure = exp(offset[i]), linear = scale * prediction->pred[i];
        prediction->pred[i] *= exposure;
        if (prediction
                ->sd) // one part of a count's variance grows as its mean, and one as its square
            prediction->sd[i] = sqrt(
                exposure * linear + square(exposure) * fmax(square(prediction->sd[i]) - linear, 0));
    }
}

void prediction_restore_shares(Prediction *prediction, const double *shares, size_t n) {
    for (size_t i = 0; shares && prediction->prob && i < n; i++) {
        const double positive = shares[1] * prediction->prob[i];
        prediction->prob[i] = positive / (positive + shares[0] * (1 - prediction->prob[i]));
    }
    const size_t classes = prediction->classes;
    for (size_t i = 0; shares && prediction->class_prob && i < n; i++) {
        double *prob = prediction->class_prob + i * classes;
        multiply_each(prob, shares, classes);
        scale_by(prob, 1 / sum(prob, classes), classes);
        if (!isnan(prediction->label[i]))
            prediction->pred[i] = prob[(size_t)prediction->label[i]];
    }
}

void prediction_free(Prediction *prediction) {
    FREE(prediction->pred);
    FREE(prediction->prob);
    FREE(prediction->sd);
    FREE(prediction->median);
    FREE(prediction->label);
    FREE(prediction->class_prob);
    FREE(prediction->class_score);
    FREE(prediction->terms);
}

const double *prediction_values(const Prediction *prediction) {
    return prediction->label ? prediction->label : prediction->pred;
}

static void place(const double *part, size_t width, const size_t *rows, size_t count, double **all,
                  size_t n) {
    if (!part)
        return;
    if (!*all)
        *all = filled(n * width, NAN);
    for (size_t k = 0; k < count; k++)
        memcpy(*all + rows[k] * width, part + k * width, width * sizeof *part);
}

void prediction_place(const Prediction *part, const size_t *rows, size_t count, Prediction *all,
                      size_t n) {
    all->classes = part->classes;
    all->count_scale = part->count_scale;
    place(part->pred, 1, rows, count, &all->pred, n);
    place(part->prob, 1, rows, count, &all->prob, n);
    place(part->sd, 1, rows, count, &all->sd, n);
    place(part->median, 1, rows, count, &all->median, n);
    place(part->label, 1, rows, count, &all->label, n);
    place(part->class_prob, part->classes, rows, count, &all->class_prob, n);
    place(part->class_score, part->classes, rows, count, &all->class_score, n);
}
