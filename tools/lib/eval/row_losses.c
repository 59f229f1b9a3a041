#include "eval/row_losses.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

enum { FEWEST_LEVELS_FOR_A_SHAPE = 3 };

static const double NORMAL_MEAN_CRPS = M_2_SQRTPI / 2; // 1/√π, of a standard normal's own draws

double *decile_levels(void) {
    double *levels = NEW(double, DECILES);
    for (size_t k = 0; k < DECILES; k++)
        levels[k] = (double)(k + 1) / (DECILES + 1);
    return levels;
}

double *quantiles_at(const Scored *s, size_t k) {
    if (s->quantiles)
        return column_of(s->quantiles, s->n, s->level_count, k);
    double *quantiles = COPY(double, s->pred, s->n);
    add_multiple(quantiles, gsl_cdf_ugaussian_Pinv(s->levels[k]), s->sd, s->n);
    return quantiles;
}

static void add_pinball(const Scored *s, size_t k, double factor, double *losses) {
    double *quantiles = quantiles_at(s, k);
    for (size_t i = 0; i < s->n; i++)
        losses[i] += factor * pinball_loss(s->levels[k], s->y[i], quantiles[i]);
    FREE(quantiles);
}

double *pinball_losses(const Scored *s) {
    double *losses = NEW(double, s->n);
    for (size_t k = 0; k < s->level_count; k++)
        add_pinball(s, k, 1 / (double)s->level_count, losses);
    return losses;
}

// The CRPS is twice the integral of the pinball loss over the level. The expected loss is concave,
// so the trapezoid rule falls short: by 1.5% on a normal's deciles, and by 12% on its levels 0.1,
// 0.5 and 0.9. The rule is therefore scaled to be exact on average for a calibrated normal, whose
// expected loss is its density at the quantile. A fixed scale keeps the score proper.
static double *crps_of_quantiles(const Scored *s) {
    double *losses = NEW(double, s->n), for_a_normal = 0;
    for (size_t k = 0; k < s->level_count; k++) {
        const double span =
            (k + 1 < s->level_count ? s->levels[k + 1] : 1) - (k > 0 ? s->levels[k - 1] : 0);
        add_pinball(s, k, span, losses);
        for_a_normal += span * gsl_ran_ugaussian_pdf(gsl_cdf_ugaussian_Pinv(s->levels[k]));
    }
    scale_by(losses, NORMAL_MEAN_CRPS / for_a_normal, s->n);
    return losses;
}

static double crps_of_normal(double error, double sd) {
    if (sd == 0)
        return fabs(error);
    const double z = error / sd;
    return error * erf(z / M_SQRT2) + sd * (2 * gsl_ran_ugaussian_pdf(z) - NORMAL_MEAN_CRPS);
}

double *crps_losses(const Scored *s) {
    if (s->quantiles && (s->level_count >= FEWEST_LEVELS_FOR_A_SHAPE || !s->sd))
        return crps_of_quantiles(s);
    double *losses = NEW(double, s->n);
    for (size_t i = 0; i < s->n; i++)
        losses[i] = crps_of_normal(s->y[i] - s->pred[i], s->sd[i]);
    return losses;
}

double *decision_costs(const Scored *s, double ratio) {
    double *costs = NEW(double, s->n);
    for (size_t i = 0; i < s->n; i++) {
        const double shortfall = actual_class(s, i) - predicted_class(s, i);
        costs[i] = isnan(s->y[i]) ? NAN : shortfall > 0 ? ratio : fabs(shortfall);
    }
    return costs;
}

double *newsvendor_costs(const Scored *s, const double *stock, double ratio) {
    double *costs = NEW(double, s->n);
    for (size_t i = 0; i < s->n; i++)
        costs[i] = s->y[i] > stock[i] ? ratio * (s->y[i] - stock[i]) : stock[i] - s->y[i];
    return costs;
}
