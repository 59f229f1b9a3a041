#include "distribution/distribution.h"

#include "base/memory.h"
#include "eval/conformity.h"
#include "numeric/array.h"

#include <gsl/gsl_cdf.h>

enum { DENSE_STEPS = 100 };

// The dense levels are evenly spaced normal scores, out to the rarest that the rows can show.
static QuantileLevels levels_for(DistributionSettings settings, double effective_rows) {
    const size_t asked = settings.levels.count,
                 count = asked + (settings.is_dense ? DENSE_STEPS + 1 : 0);
    const double reach = gsl_cdf_ugaussian_Qinv(1 / (effective_rows + 1));
    double *levels = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        levels[k] = k < asked
                        ? settings.levels.at[k]
                        : gsl_cdf_ugaussian_P(reach * (2 * (double)(k - asked) / DENSE_STEPS - 1));
    double *sorted = sorted_copy(levels, count);
    FREE(levels);
    return (QuantileLevels){.count = drop_repeats(sorted, count), .at = sorted};
}

// `share` is counted from the far end: from the bottom for an upper quantile, whose `side` is +1.
static double shift_for(const QuantileCurves *curves, size_t level, const Residuals *rows,
                        double side, double share) {
    double *excess = NEW(double, rows->n);
    for (size_t i = 0; i < rows->n; i++)
        excess[i] = side * (residual_at(rows, i) - quantile_curve_at(curves, level, rows->pred[i]));
    const double shift = side * weighted_quantile(excess, rows->weight, rows->n, share);
    FREE(excess);
    return shift;
}

static void conformalize(Distribution *d, const Residuals *held_out, double effective_rows,
                         double growth) {
    QuantileCurves *curves = &d->curves;
    Residuals rows = residuals_with_either_drift(held_out);
    for (size_t l = 0; l < d->levels.count; l++) {
        const double level = d->levels.at[l];
        const double shift = shift_for(curves, l, &rows, level < 0.5 ? -1 : 1,
                                       one_sided_share(level, held_out->n, effective_rows));
        for (size_t k = 0; k < curves->knots; k++)
            curves->height[k * curves->levels + l] += shift;
    }
    scale_by(curves->height, growth, curves->knots * curves->levels);
    quantile_curves_rearrange(curves);
    residuals_free(&rows);
}

Distribution distribution_fit(const Residuals *shaping, const Residuals *held_out,
                              DistributionSettings settings) {
    double *sizes = NEW(double, held_out->n);
    for (size_t i = 0; i < held_out->n; i++)
        sizes[i] = fabs(residual_at(held_out, i));
    const Conformity conformity = {.n = held_out->n,
                                   .score = sizes,
                                   .weight = held_out->weight,
                                   .group = held_out->group,
                                   .time = held_out->time,
                                   .fold = held_out->fold};
    const double effective_rows = conformity_effective_rows(&conformity);
    Distribution d = {.levels = levels_for(settings, effective_rows),
                      .support = support_fit(held_out, settings.are_counts)};
    Residuals shaped = shaping->n > 0 ? residuals_with_either_drift(shaping) : (Residuals){0};
    d.curves = quantile_curves_fit(&shaped, d.levels);
    conformalize(&d, held_out, effective_rows, conformity_growth(&conformity));
    residuals_free(&shaped);
    FREE(sizes);
    return d;
}

static double value_at(const Distribution *d, const Residuals *rows, size_t row, size_t level) {
    return rows->center[row] +
           rows->scale[row] * quantile_curve_at(&d->curves, level, rows->pred[row]);
}

bool distribution_has_level(const Distribution *d, double level) {
    const size_t place = count_below(d->levels.at, d->levels.count, level);
    return place < d->levels.count && d->levels.at[place] == level;
}

double distribution_quantile(const Distribution *d, const Residuals *rows, size_t row,
                             double level) {
    const size_t place = count_below(d->levels.at, d->levels.count, level);
    return supported_quantile(&d->support, rows, row, level, value_at(d, rows, row, place));
}

// Past the outermost quantile the rows show nothing, so half of what lies there is given.
static double share_up_to(const Distribution *d, const Residuals *rows, size_t row, double limit) {
    const double *levels = d->levels.at;
    size_t above = 0;
    for (size_t end = d->levels.count; above < end;) {
        const size_t middle = (above + end) / 2;
        if (value_at(d, rows, row, middle) <= limit)
            above = middle + 1;
        else
            end = middle;
    }
    if (above == 0 || above == d->levels.count)
        return above == 0 ? levels[0] / 2 : (1 + levels[above - 1]) / 2;
    const double start = value_at(d, rows, row, above - 1), end = value_at(d, rows, row, above);
    return levels[above - 1] +
           (levels[above] - levels[above - 1]) * (limit - start) / (end - start);
}

double distribution_above(const Distribution *d, const Residuals *rows, size_t row, double limit) {
    const double share = share_up_to(d, rows, row, continuous_limit(&d->support, limit));
    return 1 - supported_share(&d->support, rows, row, limit, share);
}

void distribution_store(Archive *file, Distribution *d) {
    bool is_fitted = d->levels.count > 0;
    store_optional_flag(file, "distribution", &is_fitted);
    if (!is_fitted)
        return;
    quantile_levels_store(file, &d->levels);
    quantile_curves_store(file, &d->curves, d->levels.count);
    support_store(file, &d->support);
}

void distribution_free(Distribution *d) {
    FREE(d->levels.at);
    quantile_curves_free(&d->curves);
}
