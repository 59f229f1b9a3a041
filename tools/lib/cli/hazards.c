#include "cli/hazards.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/copies.h"

static const double MIXED_UNITS = 20;   // the ratio of two features' sds
static const double DOMINANT_UNIT = 5;  // a feature's sd over the median one
static const double FAR_OFFSET = 10;    // a feature's mean over its sd
static const double MUTED_SHARE = 0.01; // a feature's variance over λ
static const double WEIGHT_SCALE = 10;  // how far the mean weight may be from 1, as a factor
static const double FLAT_SHARE = 0.02;  // the predictions' sd over the target's

Survey survey_of(const Data *data, const Schema *schema, const Table *table, const size_t *rows) {
    const Survey survey = {
        data, schema, table, rows, NEW(Bulk, data->p), bulk_of(data->y, data->n, 1)};
#pragma omp parallel for if (data->n * data->p > 50000)
    for (size_t d = 0; d < data->p; d++)
        survey.features[d] = bulk_of(data->x + d, data->n, data->p);
    return survey;
}

void survey_free(Survey *survey) {
    free(survey->features);
}

double survey_variance(const Survey *survey) {
    double total = 0;
    for (size_t d = 0; d < survey->data->p; d++)
        total += square(survey->features[d].near.sd);
    return total;
}

bool warn_of_far_values(const Table *table, const size_t *rows, char *const *names,
                        const Bulk *bulks, size_t count) {
    size_t first = 0, swamped = 0;
    for (size_t d = 0; d < count; d++)
        if (bulk_is_swamped(&bulks[d]) && swamped++ == 0)
            first = d;
    if (swamped == 0)
        return false;
    const size_t row = rows[bulks[first].first_far];
    char *others =
        swamped > 1 ? text_format(", as in %zu more columns", swamped - 1) : text_copy("");
    warn("line %zu, column '%.200s': '%.80s' lies far from most values, and far ones set the "
         "column's scale%s; mend them, or %s",
         table->lines[row], names[first], cell(table_find(table, names[first]), row), others,
         text_equals(names[first], ".y") ? "fit the target's logarithm"
                                         : "use standardize --method rank");
    free(others);
    return true;
}

bool warn_of_far_features(const Survey *survey) {
    return warn_of_far_values(survey->table, survey->rows, survey->schema->features,
                              survey->features, survey->data->p);
}

bool warn_of_far_target(const Survey *survey) {
    return !survey->data->classes &&
           warn_of_far_values(survey->table, survey->rows, (char *[]){".y"}, &survey->target, 1);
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
    warn("column '%.200s' varies %.3g times as much as '%.200s', which the fit then hardly sees; "
         "run standardize first",
         survey->schema->features[large], ratio, survey->schema->features[small]);
    return true;
}

bool warn_of_offsets(const Survey *survey) {
    for (size_t d = 0; d < survey->data->p; d++) {
        const Moments m = survey->features[d].near;
        if (m.sd > 0 && fabs(m.mean) > FAR_OFFSET * m.sd) {
            warn("column '%.200s' lies %.3g of its sds from 0, and this kernel depends on the "
                 "origin; run standardize first",
                 survey->schema->features[d], fabs(m.mean) / m.sd);
            return true;
        }
    }
    return false;
}

bool warn_of_muted_features(const Survey *survey, double lambda) {
    const size_t small = extreme_feature(survey, false);
    if (small == ABSENT || square(survey->features[small].all.sd) >= MUTED_SHARE * lambda)
        return false;
    warn("column '%.200s' has an sd of %.3g, so small that the penalty all but removes it; run "
         "standardize first, or lower --lambda",
         survey->schema->features[small], survey->features[small].all.sd);
    return true;
}

bool warn_of_weight_scale(const Survey *survey, const char *option) {
    const double mean = sum(survey->data->weight, survey->data->n) / (double)survey->data->n;
    if (mean <= WEIGHT_SCALE && mean >= 1 / WEIGHT_SCALE)
        return false;
    warn("the weights average %.3g, and each counts as that many rows, which changes the meaning "
         "of --%s; unless they are counts, scale them to a mean of 1",
         mean, option);
    return true;
}

bool warn_of_copies_in_folds(const Survey *survey, const Folds *folds) {
    size_t *original = originals_of(survey->data), strays = 0;
    for (size_t i = 0; i < survey->data->n; i++)
        strays += folds->of_row[i] != folds->of_row[original[i]];
    free(original);
    if (strays > 0)
        warn("%zu train rows are copies of a row in another fold, so cross-validation flatters the "
             "fit; remove them, or keep them together with split --group",
             strays);
    return strays > 0;
}

bool warn_of_flat_fit(const Survey *survey, const Prediction *all_rows) {
    const size_t n = survey->data->n;
    const double *values = all_rows->label ? all_rows->label : all_rows->pred;
    double *fitted = gather(values, 1, survey->rows, n);
    const double sd = moments(fitted, n, 1).sd;
    free(fitted);
    const bool is_flat = all_rows->label ? sd == 0 : sd < FLAT_SHARE * survey->target.all.sd;
    if (!is_flat || extreme_feature(survey, true) == ABSENT)
        return false;
    warn("the fit gives every train row all but the same prediction; if the features should "
         "matter, run standardize first, or regularise less");
    return true;
}
