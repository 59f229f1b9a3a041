#include "model/survey.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/text.h"
#include "numeric/copies.h"

static const double MIXED_UNITS = 20;   // the ratio of two features' sds
static const double DOMINANT_UNIT = 5;  // a feature's sd over the median one
static const double FAR_OFFSET = 10;    // a feature's mean over its sd
static const double MUTED_SHARE = 0.01; // a feature's variance over λ
static const double WEIGHT_SCALE = 10;  // how far the mean weight may be from 1, as a factor
static const double FLAT_SHARE = 0.02;  // the predictions' sd over the target's

Survey survey_of(const Data *data, const Bulk *features, char *const *names, const size_t *lines) {
    return (Survey){data, names, lines, features, bulk_of(data->y, data->n, 1)};
}

double survey_variance(const Survey *survey) {
    double total = 0;
    for (size_t d = 0; d < survey->data->p; d++)
        total += square(survey->features[d].near.sd);
    return total;
}

bool warn_of_far_values(char *const *names, const Bulk *bulks, size_t count, const size_t *lines) {
    size_t first = 0, swamped = 0;
    for (size_t d = 0; d < count; d++)
        if (bulk_is_swamped(&bulks[d]) && swamped++ == 0)
            first = d;
    if (swamped == 0)
        return false;
    char *others =
        swamped > 1 ? text_format(", as in %zu more columns", swamped - 1) : text_copy("");
    warn_with(MEND_OR_RANK,
              "line %zu, column '%.200s': %g lies far from most values, and far ones set the "
              "column's scale%s",
              lines[bulks[first].first_far], names[first], bulks[first].first_far_value, others);
    free(others);
    return true;
}

bool warn_of_far_features(const Survey *survey) {
    return warn_of_far_values(survey->names, survey->features, survey->data->p, survey->lines);
}

bool warn_of_far_target(const Survey *survey) {
    const Bulk *y = &survey->target;
    if (survey->data->classes || survey->data->are_counts || !bulk_is_swamped(y))
        return false;
    warn("line %zu, column '.y': %g lies far from most values, and far ones set the target's "
         "scale; mend them, or fit its logarithm",
         survey->lines[y->first_far], y->first_far_value);
    return true;
}

// The feature with the least or the greatest sd of those that vary, or ABSENT.
static size_t extreme_feature(const Survey *survey, bool greatest) {
    size_t found = ABSENT;
    for (size_t d = 0; d < survey->data->p; d++) {
        const double sd = survey->features[d].all.sd;
        if (sd > 0 && (found == ABSENT || (sd > survey->features[found].all.sd) == greatest))
            found = d;
    }
    return found;
}

static bool outweighs_most_features(const Survey *survey, size_t large) {
    size_t varying = 0, outweighed = 0;
    for (size_t d = 0; d < survey->data->p; d++) {
        const double sd = survey->features[d].all.sd;
        varying += sd > 0;
        outweighed += sd > 0 && survey->features[large].all.sd > DOMINANT_UNIT * sd;
    }
    return 2 * outweighed >= varying;
}

bool warn_of_mixed_units(const Survey *survey) {
    const size_t small = extreme_feature(survey, false), large = extreme_feature(survey, true);
    if (small == ABSENT)
        return false;
    const double ratio = survey->features[large].all.sd / survey->features[small].all.sd;
    if (ratio <= MIXED_UNITS && !outweighs_most_features(survey, large))
        return false;
    warn_with(
        STANDARDIZE_FIRST,
        "column '%.200s' varies %.3g times as much as '%.200s', which the fit then hardly sees",
        survey->names[large], ratio, survey->names[small]);
    return true;
}

bool warn_of_offsets(const Survey *survey) {
    for (size_t d = 0; d < survey->data->p; d++) {
        const Moments m = survey->features[d].near;
        if (m.sd > 0 && fabs(m.mean) > FAR_OFFSET * m.sd) {
            warn_with(STANDARDIZE_FIRST,
                      "column '%.200s' lies %.3g of its sds from 0, and this kernel depends on the "
                      "origin",
                      survey->names[d], fabs(m.mean) / m.sd);
            return true;
        }
    }
    return false;
}

bool warn_of_muted_features(const Survey *survey, double lambda) {
    const size_t small = extreme_feature(survey, false);
    if (small == ABSENT || square(survey->features[small].all.sd) >= MUTED_SHARE * lambda)
        return false;
    warn_with(STANDARDIZE_OR_LOWER_LAMBDA,
              "column '%.200s' has an sd of %.3g, so small that the penalty all but removes it",
              survey->names[small], survey->features[small].all.sd);
    return true;
}

bool warn_of_weight_scale(const Survey *survey) {
    const double mean = sum(survey->data->weight, survey->data->n) / (double)survey->data->n;
    if (mean <= WEIGHT_SCALE && mean >= 1 / WEIGHT_SCALE)
        return false;
    warn_with(RESCALE_WEIGHTS,
              "the weights average %.3g, and each counts as that many rows against the penalty",
              mean);
    return true;
}

bool warn_of_copies_in_folds(const Survey *survey, const Folds *folds) {
    size_t *original = originals_of(survey->data), strays = 0;
    for (size_t i = 0; i < survey->data->n; i++)
        strays += folds->of_row[i] != folds->of_row[original[i]];
    free(original);
    if (strays > 0)
        warn_with(GROUP_THE_COPIES,
                  "%zu train rows are copies of a row in another fold, so cross-validation "
                  "flatters the fit",
                  strays);
    return strays > 0;
}

bool warn_of_flat_fit(const Survey *survey, const double *fitted, Remedy remedy) {
    const double sd = moments(fitted, survey->data->n, 1).sd;
    const bool is_flat =
        survey->data->classes > 2 ? sd == 0 : sd < FLAT_SHARE * survey->target.all.sd;
    if (!is_flat || extreme_feature(survey, true) == ABSENT)
        return false;
    warn_with(remedy, "the fit gives every train row all but the same prediction");
    return true;
}
