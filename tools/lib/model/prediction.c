#include "model/prediction.h"

#include "base/memory.h"
#include "numeric/array.h"

Prediction prediction_of_shares(const double *shares, size_t n, size_t classes) {
    const Prediction prediction = {.pred = NEW(double, n), .label = NEW(double, n)};
    for (size_t i = 0; i < n; i++) {
        const size_t best = argmax(shares + i * classes, classes);
        prediction.pred[i] = shares[i * classes + best];
        prediction.label[i] = (double)best;
    }
    return prediction;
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

void prediction_free(Prediction *prediction) {
    free(prediction->pred);
    free(prediction->prob);
    free(prediction->sd);
    free(prediction->label);
}

const double *prediction_values(const Prediction *prediction) {
    return prediction->label ? prediction->label : prediction->pred;
}

void prediction_record(const Prediction *prediction, const FoldSplit *split, double *all) {
    for (size_t i = 0; i < split->held_out.n; i++)
        all[split->held_out_rows[i]] = prediction_values(prediction)[i];
}
