#include "model/diagnostics.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/text.h"
#include "data/copies.h"

static const double MIXED_UNITS = 20;   // the ratio of two features' sds
static const double DOMINANT_UNIT = 5;  // a feature's sd over the median one
static const double FAR_OFFSET = 10;    // a feature's mean over its sd
static const double MUTED_SHARE = 0.01; // a feature's variance over λ
static const double WEIGHT_SCALE = 10;  // how far the mean weight may be from 1, as a factor
static const double FLAT_SHARE = 0.02;  // the predictions' sd over the target's

Diagnostics diagnostics_of(const Data *data, const RobustStats *features, char *const *names,
                           const size_t *lines) {
    return (Diagnostics){data, names, lines, features, robust_stats_of(data->y, data->n, 1)};
}

double diagnostics_variance(const Diagnostics *diagnostics) {
    double total = 0;
    for (size_t d = 0; d < diagnostics->data->p; d++)
        total += square(diagnostics->features[d].inliers.sd);
    return total;
}

bool warn_of_outliers(char *const *names, const RobustStats *robust_stats, size_t count,
                      const size_t *lines) {
    size_t first = 0, swamped = 0;
    for (size_t d = 0; d < count; d++)
        if (outliers_set_scale(&robust_stats[d]) && swamped++ == 0)
            first = d;
    if (swamped == 0)
        return false;
    char *others =
        swamped > 1 ? text_format(", as in %zu more columns", swamped - 1) : text_copy("");
    warn_with(MEND_OR_RANK,
              "line %zu, column '%.200s': %g lies far from most values, and far ones set the "
              "column's scale%s",
              lines[robust_stats[first].first_outlier], names[first],
              robust_stats[first].first_outlier_value, others);
    FREE(others);
    return true;
}

bool warn_of_feature_outliers(const Diagnostics *diagnostics) {
    return warn_of_outliers(diagnostics->names, diagnostics->features, diagnostics->data->p,
                            diagnostics->lines);
}

bool warn_of_target_outliers(const Diagnostics *diagnostics) {
    const RobustStats *y = &diagnostics->target;
    if (diagnostics->data->classes || diagnostics->data->are_counts || !outliers_set_scale(y))
        return false;
    warn("line %zu, column '.y': %g lies far from most values, and far ones set the target's "
         "scale; mend them, or fit its logarithm",
         diagnostics->lines[y->first_outlier], y->first_outlier_value);
    return true;
}

// The feature with the least or the greatest sd of those that vary, or ABSENT.
static size_t extreme_feature(const Diagnostics *diagnostics, bool greatest) {
    size_t found = ABSENT;
    for (size_t d = 0; d < diagnostics->data->p; d++) {
        const double sd = diagnostics->features[d].all.sd;
        if (sd > 0 && (found == ABSENT || (sd > diagnostics->features[found].all.sd) == greatest))
            found = d;
    }
    return found;
}

static bool outweighs_most_features(const Diagnostics *diagnostics, size_t large) {
    size_t varying = 0, outweighed = 0;
    for (size_t d = 0; d < diagnostics->data->p; d++) {
        const double sd = diagnostics->features[d].all.sd;
        varying += sd > 0;
        outweighed += sd > 0 && diagnostics->features[large].all.sd > DOMINANT_UNIT * sd;
    }
    return 2 * outweighed >= varying;
}

bool warn_of_mixed_units(const Diagnostics *diagnostics) {
    const size_t small = extreme_feature(diagnostics, false),
                 large = extreme_feature(diagnostics, true);
    if (small == ABSENT)
        return false;
    const double ratio = diagnostics->features[large].all.sd / diagnostics->features[small].all.sd;
    if (ratio <= MIXED_UNITS && !outweighs_most_features(diagnostics, large))
        return false;
    warn_with(
        STANDARDIZE_FIRST,
        "column '%.200s' varies %.3g times as much as '%.200s', which the fit then hardly sees",
        diagnostics->names[large], ratio, diagnostics->names[small]);
    return true;
}

bool warn_of_offsets(const Diagnostics *diagnostics) {
    for (size_t d = 0; d < diagnostics->data->p; d++) {
        const Moments m = diagnostics->features[d].inliers;
        if (m.sd > 0 && fabs(m.mean) > FAR_OFFSET * m.sd) {
            warn_with(STANDARDIZE_FIRST,
                      "column '%.200s' lies %.3g of its sds from 0, and this kernel depends on the "
                      "origin",
                      diagnostics->names[d], fabs(m.mean) / m.sd);
            return true;
        }
    }
    return false;
}

bool warn_of_tiny_features(const Diagnostics *diagnostics, double lambda) {
    const size_t small = extreme_feature(diagnostics, false);
    if (small == ABSENT || square(diagnostics->features[small].all.sd) >= MUTED_SHARE * lambda)
        return false;
    warn_with(STANDARDIZE_OR_LOWER_LAMBDA,
              "column '%.200s' has an sd of %.3g, so small that the penalty all but removes it",
              diagnostics->names[small], diagnostics->features[small].all.sd);
    return true;
}

bool warn_of_weight_scale(const Diagnostics *diagnostics) {
    const double mean =
        sum(diagnostics->data->weight, diagnostics->data->n) / (double)diagnostics->data->n;
    if (mean <= WEIGHT_SCALE && mean >= 1 / WEIGHT_SCALE)
        return false;
    warn_with(RESCALE_WEIGHTS,
              "the weights average %.3g, and each counts as that many rows against the penalty",
              mean);
    return true;
}

bool warn_of_copies_in_folds(const Diagnostics *diagnostics, const Folds *folds) {
    size_t *original = originals_of(diagnostics->data), strays = 0;
    for (size_t i = 0; i < diagnostics->data->n; i++)
        strays += folds->of_row[i] != folds->of_row[original[i]];
    FREE(original);
    if (strays > 0)
        warn_with(GROUP_THE_COPIES,
                  "%zu train rows are copies of a row in another fold, so cross-validation "
                  "flatters the fit",
                  strays);
    return strays > 0;
}

bool warn_of_flat_fit(const Diagnostics *diagnostics, const double *fitted, Remedy remedy) {
    const double sd = moments(fitted, diagnostics->data->n, 1).sd;
    const bool is_flat =
        diagnostics->data->classes > 2 ? sd == 0 : sd < FLAT_SHARE * diagnostics->target.all.sd;
    if (!is_flat || extreme_feature(diagnostics, true) == ABSENT)
        return false;
    warn_with(remedy, "the fit gives every train row all but the same prediction");
    return true;
}
