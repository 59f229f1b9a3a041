#include "distribution/distribution.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "eval/conformity.h"
#include "numeric/array.h"

#include <gsl/gsl_cdf.h>

enum { DENSE_STEPS = 100 };

// The dense levels are evenly spaced normal scores, out to the rarest that the rows can show.
static QuantileLevels levels_for(QuantileLevels asked, size_t rows) {
    const size_t count = asked.count + DENSE_STEPS + 1;
    const double reach = gsl_cdf_ugaussian_Qinv(1 / ((double)rows + 1));
    double *levels = RESIZE(double, COPY(double, asked.at, asked.count), count);
    for (size_t k = 0; k <= DENSE_STEPS; k++)
        levels[asked.count + k] = gsl_cdf_ugaussian_P(reach * (2 * (double)k / DENSE_STEPS - 1));
    double *sorted = sorted_copy(levels, count);
    FREE(levels);
    return (QuantileLevels){.count = drop_repeats(sorted, count), .at = sorted};
}

typedef struct {
    Distribution *d;
    Residuals rows;
    size_t count; // of the held-out rows, which `rows` may have twice
    double effective_rows;
} Conformalizer;

// A lower quantile is an upper one of the reversed residuals.
static void shift_curve(void *context, size_t l) {
    const Conformalizer *c = context;
    const QuantileCurves *curves = &c->d->curves;
    const Residuals *rows = &c->rows;
    const double level = c->d->levels.at[l], side = level < 0.5 ? -1 : 1;
    double *excess = NEW(double, rows->n);
    for (size_t i = 0; i < rows->n; i++)
        excess[i] = side * (residual_at(rows, i) - quantile_curve_at(curves, l, rows->pred[i]));
    const double shift =
        side * weighted_quantile(excess, rows->weight, rows->n,
                                 one_sided_share(level, c->count, c->effective_rows));
    for (size_t k = 0; k < curves->knots; k++)
        curves->height[k * curves->levels + l] += shift;
    FREE(excess);
}

static void conformalize(Distribution *d, const Residuals *held_out, const Conformity *conformity) {
    Conformalizer c = {.d = d,
                       .rows = residuals_with_either_drift(held_out),
                       .count = held_out->n,
                       .effective_rows = conformity_effective_rows(conformity)};
    parallel_for(shift_curve, &c, d->levels.count, deserves_threads(c.rows.n, d->levels.count));
    scale_by(d->curves.height, conformity_growth(conformity), d->curves.knots * d->levels.count);
    quantile_curves_rearrange(&d->curves);
    residuals_free(&c.rows);
}

Distribution distribution_fit(const Residuals *shaping, const Residuals *held_out,
                              QuantileLevels asked, bool are_counts) {
    double *sizes = NEW(double, held_out->n);
    for (size_t i = 0; i < held_out->n; i++)
        sizes[i] = fabs(residual_at(held_out, i));
    const Conformity conformity = {.n = held_out->n,
                                   .score = sizes,
                                   .weight = held_out->weight,
                                   .group = held_out->group,
                                   .time = held_out->time,
                                   .fold = held_out->fold};
    Distribution d = {.levels = levels_for(asked, held_out->n),
                      .support = support_fit(held_out, are_counts)};
    Residuals shaped = shaping->n > 0 ? residuals_with_either_drift(shaping) : (Residuals){0};
    d.curves = quantile_curves_fit(&shaped, d.levels);
    conformalize(&d, held_out, &conformity);
    residuals_free(&shaped);
    FREE(sizes);
    return d;
}

static double value_at(const Distribution *d, const Residuals *rows, size_t row, size_t level) {
    return rows->center[row] +
           rows->scale[row] * quantile_curve_at(&d->curves, level, rows->pred[row]);
}

bool distribution_reaches(const Distribution *d, double level) {
    const double rounding = 1e-12;
    return level >= d->levels.at[0] - rounding &&
           level <= d->levels.at[d->levels.count - 1] + rounding;
}

double distribution_quantile(const Distribution *d, const Residuals *rows, size_t row,
                             double level) {
    const double *levels = d->levels.at;
    const size_t next = min_size(count_below(levels, d->levels.count, level), d->levels.count - 1);
    double quantile = value_at(d, rows, row, next);
    if (next > 0 && level < levels[next])
        quantile -= (quantile - value_at(d, rows, row, next - 1)) * (levels[next] - level) /
                    (levels[next] - levels[next - 1]);
    return supported_quantile(&d->support, rows, row, level, quantile);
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
