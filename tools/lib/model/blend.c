#include "model/blend.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "solve/stacking.h"

#include <float.h>

static const double LEAST_SD_WEIGHT = 1e-9; // so that a member of no weight can still lend its sd

// What a member adds to the sum. Probabilities become log odds, and anything else is as it is.
static double *terms_of(const Blend *blend, const Prediction *member, size_t rows) {
    const double floor = blend->floor;
    double *terms = NEW(double, rows *score_count(blend->classes));
    if (blend->classes > 2)
        for (size_t i = 0; i < rows * blend->classes; i++)
            terms[i] = log(member->class_prob[i] + floor);
    else if (member->prob)
        for (size_t i = 0; i < rows; i++)
            terms[i] = log((member->prob[i] + floor) / (1 - member->prob[i] + floor));
    else
        add_multiple(terms, 1, member->pred, rows);
    return terms;
}

static double *weighted_sum(const Blend *blend, const Prediction *members, size_t rows) {
    const size_t size = rows * score_count(blend->classes);
    double *total = filled(size, blend->bias);
    for (size_t k = 0; k < blend->members; k++) {
        double *terms = terms_of(blend, &members[k], rows);
        add_multiple(total, blend->weights[k], terms, size);
        FREE(terms);
    }
    return total;
}

// Over the members that have an sd, by their weights. NULL if none has.
static double *mean_sd(const Blend *blend, const Prediction *members, size_t rows) {
    double *sd = NULL, total = 0;
    for (size_t k = 0; k < blend->members; k++) {
        if (!members[k].sd)
            continue;
        const double weight = fmax(blend->weights[k], LEAST_SD_WEIGHT);
        sd = sd ? sd : NEW(double, rows);
        add_multiple(sd, weight, members[k].sd, rows);
        total += weight;
    }
    if (sd)
        scale_by(sd, 1 / total, rows);
    return sd;
}

// The factor that puts 95% of new rows inside the band.
static double sd_scale_of(const Blend *blend, const Data *data, const Prediction *held_out) {
    const size_t n = data->n;
    double *sd = mean_sd(blend, held_out, n);
    if (!sd)
        return 0;
    double *errors = weighted_sum(blend, held_out, n);
    for (size_t i = 0; i < n; i++)
        errors[i] = fabs(errors[i] - data->y[i]) / fmax(sd[i], DBL_MIN);
    const double scale = band_half_width(errors, data->weight, n) / NORMAL_95;
    FREE(errors);
    FREE(sd);
    return isfinite(scale) ? scale : 0;
}

Blend blend_fit(const Data *data, const Prediction *held_out, size_t members) {
    Blend blend = {.members = members, .classes = data->classes, .weights = NEW(double, members)};
    if (data->classes > 0) // n rows cannot tell a smaller probability from 0
        blend.floor = 1 / (double)(data->n * data->classes);
    double **terms = NEW(double *, members);
    for (size_t k = 0; k < members; k++)
        terms[k] = terms_of(&blend, &held_out[k], data->n);
    if (data->classes > 0) {
        blend.bias = stack_scores(data, (const double *const *)terms, members, blend.weights);
    } else {
        stack_values(data, (const double *const *)terms, members, blend.weights);
        blend.sd_scale = sd_scale_of(&blend, data, held_out);
    }
    for (size_t k = 0; k < members; k++)
        FREE(terms[k]);
    FREE(terms);
    return blend;
}

Prediction blend_predict(const Blend *blend, const Prediction *members, size_t rows) {
    const size_t classes = blend->classes;
    double *f = weighted_sum(blend, members, rows);
    Prediction prediction = classes > 2 ? prediction_by_softmax(f, rows, classes)
                                        : prediction_of_scores(f, rows, classes == 2);
    FREE(f);
    if (blend->sd_scale > 0)
        prediction.sd = mean_sd(blend, members, rows);
    if (prediction.sd)
        scale_by(prediction.sd, blend->sd_scale, rows);
    return prediction;
}

void blend_free(Blend *blend) {
    FREE(blend->weights);
}
