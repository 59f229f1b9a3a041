#include "model/diagnostics.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/text.h"
#include "data/copies.h"

static const double MIXED_UNITS = 20;  // the ratio of two features' sds
static const double DOMINANT_UNIT = 5; // a feature's sd over the median one
static const double FAR_OFFSET = 10;   // a feature's mean over its sd
static const double TINY_SHARE = 0.01; // a feature's variance over λ
static const double WEIGHT_SCALE = 10; // how far the mean weight may be from 1, as a factor
static const double FLAT_SHARE = 0.02; // the predictions' sd over the target's

Diagnostics diagnostics_of(const Data *data, const RobustStats *features, char *const *names,
                           const size_t *lines) {
    return (Diagnostics){.data = data,
                         .names = names,
                         .lines = lines,
                         .features = features,
                         .target = robust_stats_of(data->y, data->n, 1)};
}

double diagnostics_variance(const Diagnostics *train) {
    double total = 0;
    for (size_t d = 0; d < train->data->p; d++)
        total += square(train->features[d].inliers.sd);
    return total;
}

bool warn_of_outliers(char *const *names, const RobustStats *stats, size_t count,
                      const size_t *lines) {
    size_t first = 0, affected = 0;
    for (size_t d = 0; d < count; d++)
        if (outliers_set_scale(&stats[d]) && affected++ == 0)
            first = d;
    if (affected == 0)
        return false;
    char *others =
        affected > 1 ? text_format(", as in %zu more columns", affected - 1) : text_copy("");
    warn_with(MEND_OR_RANK,
              "line %zu, column '%.200s': %g is an outlier, and outliers set the column's scale%s",
              lines[stats[first].first_outlier], names[first], stats[first].first_outlier_value,
              others);
    FREE(others);
    return true;
}

bool warn_of_feature_outliers(const Diagnostics *train) {
    return warn_of_outliers(train->names, train->features, train->data->p, train->lines);
}

bool warn_of_target_outliers(const Diagnostics *train) {
    const RobustStats *y = &train->target;
    if (train->data->classes || train->data->are_counts || !outliers_set_scale(y))
        return false;
    warn("line %zu, column '.y': %g is an outlier, and outliers set the target's scale; mend them, "
         "or fit its logarithm",
         train->lines[y->first_outlier], y->first_outlier_value);
    return true;
}

// The feature with the least or the greatest sd of those that vary, or ABSENT.
static size_t extreme_feature(const Diagnostics *train, bool greatest) {
    size_t found = ABSENT;
    for (size_t d = 0; d < train->data->p; d++) {
        const double sd = train->features[d].all.sd;
        if (sd > 0 && (found == ABSENT || (sd > train->features[found].all.sd) == greatest))
            found = d;
    }
    return found;
}

static bool outweighs_most_features(const Diagnostics *train, size_t large) {
    size_t varying = 0, outweighed = 0;
    for (size_t d = 0; d < train->data->p; d++) {
        const double sd = train->features[d].all.sd;
        varying += sd > 0;
        outweighed += sd > 0 && train->features[large].all.sd > DOMINANT_UNIT * sd;
    }
    return 2 * outweighed >= varying;
}

bool warn_of_mixed_units(const Diagnostics *train) {
    const size_t small = extreme_feature(train, false), large = extreme_feature(train, true);
    if (small == ABSENT)
        return false;
    const double ratio = train->features[large].all.sd / train->features[small].all.sd;
    if (ratio <= MIXED_UNITS && !outweighs_most_features(train, large))
        return false;
    warn_with(
        STANDARDIZE_FIRST,
        "column '%.200s' varies %.3g times as much as '%.200s', which the fit then hardly sees",
        train->names[large], ratio, train->names[small]);
    return true;
}

bool warn_of_offsets(const Diagnostics *train) {
    for (size_t d = 0; d < train->data->p; d++) {
        const Moments m = train->features[d].inliers;
        if (m.sd > 0 && fabs(m.mean) > FAR_OFFSET * m.sd) {
            warn_with(STANDARDIZE_FIRST,
                      "column '%.200s' lies %.3g of its sds from 0, and this kernel depends on the "
                      "origin",
                      train->names[d], fabs(m.mean) / m.sd);
            return true;
        }
    }
    return false;
}

bool warn_of_tiny_features(const Diagnostics *train, double lambda) {
    const size_t small = extreme_feature(train, false);
    if (small == ABSENT || square(train->features[small].all.sd) >= TINY_SHARE * lambda)
        return false;
    warn_with(
        STANDARDIZE_OR_LOWER_LAMBDA,
        "column '%.200s' has an sd of %.3g, so small that the penalty keeps it out of the fit",
        train->names[small], train->features[small].all.sd);
    return true;
}

bool warn_of_weight_scale(const Diagnostics *train) {
    const double mean = sum(train->data->weight, train->data->n) / (double)train->data->n;
    if (mean <= WEIGHT_SCALE && mean >= 1 / WEIGHT_SCALE)
        return false;
    warn_with(RESCALE_WEIGHTS,
              "the weights average %.3g, and each counts as that many rows against the penalty",
              mean);
    return true;
}

bool warn_of_copies_in_folds(const Diagnostics *train, const Folds *folds) {
    size_t *original = originals_of(train->data), leaked = 0;
    const size_t *group = train->data->group,
                 *fold = leaves_one_out(folds) && group ? group : folds->of_row;
    for (size_t i = 0; i < train->data->n; i++)
        leaked += fold[i] != fold[original[i]];
    FREE(original);
    if (leaked > 0)
        warn_with(GROUP_THE_COPIES,
                  "%zu train rows are copies of a row in another fold, so cross-validation "
                  "flatters the fit",
                  leaked);
    return leaked > 0;
}

bool warn_of_flat_fit(const Diagnostics *train, const double *fitted, Remedy remedy) {
    const double sd = moments(fitted, train->data->n, 1).sd;
    const bool is_flat =
        train->data->classes > 2 ? sd == 0 : sd < FLAT_SHARE * train->target.all.sd;
    if (!is_flat || extreme_feature(train, true) == ABSENT)
        return false;
    warn_with(remedy, "the fit gives every train row all but the same prediction");
    return true;
}
