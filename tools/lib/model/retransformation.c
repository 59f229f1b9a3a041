#include "model/retransformation.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/optimize.h"

// Each slope has a normal prior. It matters where an input hardly varies, as a GP's sd often does.
static const double PRIOR_SD[CORRECTION_TERMS] = {[BY_PREDICTION] = 2, [BY_VARIANCE] = 0.5};
// The mean never falls as the prediction or its variance rises.
static const double LEAST_SLOPE[CORRECTION_TERMS] = {[BY_PREDICTION] = -1};
static const double GREATEST_SLOPE[CORRECTION_TERMS] = {[BY_PREDICTION] = 10, [BY_VARIANCE] = 2};

static const double OVERFITTED_LEVERAGE = 0.05;
static const double QUIET_SHARE = 0.25; // of the mean variance
static const double TOLERANCE = 1e-10;
enum { MOST_EVALUATIONS = 200, MOST_NEWTON_STEPS = 50, HALVINGS = 30 };

// The intercept is profiled out: a row's mean is its share of the total, by a softmax.
typedef struct {
    size_t n;
    const double *weight;
    double *u; // over its weighted total
    double *offset, *inputs[CORRECTION_TERMS];
    double *mean; // on the scale of `u`
    double dispersion;
    double prior[CORRECTION_TERMS]; // the slopes' means
} Regression;

static double clamped(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

// Returns the logarithm of the weighted total that the means were divided by.
static double set_means(const Regression *r, const double *slopes) {
    for (size_t i = 0; i < r->n; i++)
        r->mean[i] = r->offset[i] + log(r->weight[i]);
    for (size_t t = 0; t < CORRECTION_TERMS; t++)
        add_multiple(r->mean, slopes[t], r->inputs[t], r->n);
    const double log_total = log_sum_exp(r->mean, r->n);
    for (size_t i = 0; i < r->n; i++)
        r->mean[i] = exp(r->mean[i] - log_total) / r->weight[i];
    return log_total;
}

static double penalized_loss(const double *slopes, double *gradient, void *context) {
    const Regression *r = context;
    double loss = set_means(r, slopes) / r->dispersion;
    for (size_t t = 0; t < CORRECTION_TERMS; t++) {
        double observed = 0, expected = 0;
        for (size_t i = 0; i < r->n; i++) {
            observed += r->weight[i] * r->u[i] * r->inputs[t][i];
            expected += r->weight[i] * r->mean[i] * r->inputs[t][i];
        }
        const double departure = (slopes[t] - r->prior[t]) / PRIOR_SD[t];
        loss += square(departure) / 2 - slopes[t] * observed / r->dispersion;
        gradient[t] = departure / PRIOR_SD[t] + (expected - observed) / r->dispersion;
    }
    return loss;
}

static double dispersion_at(const Regression *r, const double *slopes) {
    set_means(r, slopes);
    double total = 0;
    for (size_t i = 0; i < r->n; i++)
        total += r->weight[i] * square(r->u[i] - r->mean[i]);
    return fmax(total, TOLERANCE);
}

// The score statistic against the prior's slopes, in the direction of the fitted ones. Its sandwich
// variance keeps a few huge targets from passing for evidence.
static double chi_square(const Regression *r, const double *slopes) {
    double *change = NEW(double, r->n), center = 0, score = 0, variance = 0;
    for (size_t t = 0; t < CORRECTION_TERMS; t++)
        add_multiple(change, slopes[t] - r->prior[t], r->inputs[t], r->n);
    set_means(r, r->prior);
    for (size_t i = 0; i < r->n; i++)
        center += r->weight[i] * r->mean[i] * change[i];
    for (size_t i = 0; i < r->n; i++) {
        const double term = (r->u[i] - r->mean[i]) * (change[i] - center);
        score += r->weight[i] * term;
        variance += r->weight[i] * square(term);
    }
    FREE(change);
    return variance > 0 ? square(score) / variance : 0;
}

// James and Stein's positive part shrinks the slopes towards the prior's.
static void fit_slopes(Regression *r, size_t freedom, double *slopes) {
    for (size_t t = 0; t < CORRECTION_TERMS; t++)
        slopes[t] = r->prior[t];
    r->dispersion = dispersion_at(r, slopes);
    minimize(penalized_loss, r,
             (Search){.dimension = CORRECTION_TERMS,
                      .lower = LEAST_SLOPE,
                      .upper = GREATEST_SLOPE,
                      .tolerance = TOLERANCE,
                      .gradient_tolerance = TOLERANCE,
                      .most_evaluations = MOST_EVALUATIONS},
             slopes);
    const double kept = 1 - (double)freedom / fmax(chi_square(r, slopes), (double)freedom);
    for (size_t t = 0; t < CORRECTION_TERMS; t++)
        slopes[t] = r->prior[t] + kept * (slopes[t] - r->prior[t]);
}

// One wild prediction would take the whole total, so each is held within the targets' range.
static Regression regression_of(const LogPredictions *rows) {
    const size_t n = rows->n;
    Regression r = {.n = n,
                    .weight = rows->weight,
                    .u = NEW(double, n),
                    .offset = NEW(double, n),
                    .inputs = {NEW(double, n), NEW(double, n)},
                    .mean = NEW(double, n)};
    const double low = smallest(rows->y, n), high = largest(rows->y, n);
    for (size_t i = 0; i < n; i++) {
        r.u[i] = exp(rows->y[i] - high);
        r.offset[i] = r.inputs[BY_PREDICTION][i] = clamped(rows->pred[i], low, high);
        r.inputs[BY_VARIANCE][i] = rows->sd ? square(fmin(rows->sd[i], (high - low) / 2)) : 0;
    }
    scale_by(r.u, 1 / dot(r.u, r.weight, n), n);
    return r;
}

// The prior is a log-normal, but for the share of targets that are 0. Among those, a prediction
// says how likely an amount is, and so the target's mean is in proportion to it.
static void set_prior(Regression *r, const LogPredictions *rows) {
    const double mass = sum(rows->weight, r->n),
                 mean_log = weighted_mean(rows->y, rows->weight, r->n);
    double zeros = 0, mean = 0;
    if (rows->shift > 0 && smallest(rows->y, r->n) == 0 && mean_log > 0) {
        for (size_t i = 0; i < r->n; i++) {
            zeros += rows->weight[i] / mass * (rows->y[i] == 0);
            mean += rows->weight[i] / mass * expm1(rows->y[i]);
        }
        const double slope = mean / (1 + mean) / mean_log - 1;
        r->prior[BY_PREDICTION] =
            clamped(zeros * slope, LEAST_SLOPE[BY_PREDICTION], GREATEST_SLOPE[BY_PREDICTION]);
    }
    r->prior[BY_VARIANCE] = fmax(1 - zeros, 0) / 2;
}

static void regression_free(Regression *r) {
    FREE(r->u);
    FREE(r->offset);
    FREE(r->mean);
    for (size_t t = 0; t < CORRECTION_TERMS; t++)
        FREE(r->inputs[t]);
}

static CorrectionTerm center_input(double *input, const double *weight, size_t n) {
    const CorrectionTerm term = {.center = weighted_mean(input, weight, n),
                                 .low = smallest(input, n),
                                 .high = largest(input, n)};
    for (size_t i = 0; i < n; i++)
        input[i] -= term.center;
    return term;
}

// Raising the means that are below `least` adds to the total. Newton's method finds the factor on
// the others that takes that back, and ends when no more rows cross.
static double factor_for_floor(const Regression *r, double least) {
    double factor = 1, before = INFINITY;
    for (size_t step = 0; step < MOST_NEWTON_STEPS && factor < before; step++) {
        double raised = 0, rest = 0;
        for (size_t i = 0; i < r->n; i++)
            if (factor * r->mean[i] < least)
                raised += r->weight[i] * least;
            else
                rest += r->weight[i] * r->mean[i];
        before = factor;
        factor = rest > 0 && raised < 1 ? (1 - raised) / rest : factor;
    }
    return factor;
}

// A row with no noise needs no correction. So where some rows are far quieter than others, it is
// the slope on the variance that makes the total right, and not a factor on all rows.
static void spare_quiet_rows(const Regression *r, const CorrectionTerm *variance, double log_total,
                             double *slopes) {
    if (variance->low >= QUIET_SHARE * variance->center || r->prior[BY_PREDICTION] != 0)
        return;
    double low = 0, high = GREATEST_SLOPE[BY_VARIANCE];
    for (size_t step = 0; step < HALVINGS; step++) {
        slopes[BY_VARIANCE] = (low + high) / 2;
        const double at_zero =
            log_total - set_means(r, slopes) - slopes[BY_VARIANCE] * variance->center;
        *(at_zero > 0 ? &low : &high) = slopes[BY_VARIANCE];
    }
}

Retransformation retransformation_fit(const LogPredictions *rows) {
    Regression r = regression_of(rows);
    Retransformation fit = {.is_never_negative = exp(smallest(rows->y, r.n)) >= rows->shift};
    double slopes[CORRECTION_TERMS];
    for (size_t t = 0; t < CORRECTION_TERMS; t++)
        fit.terms[t] = center_input(r.inputs[t], r.weight, r.n);
    set_prior(&r, rows);
    fit_slopes(&r, rows->sd ? CORRECTION_TERMS : 1, slopes);
    const size_t top = argmax(rows->y, r.n);
    const double log_total = rows->y[top] - log(r.u[top]);
    spare_quiet_rows(&r, &fit.terms[BY_VARIANCE], log_total, slopes);
    for (size_t t = 0; t < CORRECTION_TERMS; t++)
        fit.terms[t].slope = slopes[t];
    fit.intercept = log_total - set_means(&r, slopes);
    if (fit.is_never_negative && rows->shift > 0)
        fit.intercept += log(factor_for_floor(&r, rows->shift * exp(-log_total)));
    regression_free(&r);
    return fit;
}

static double term_at(const CorrectionTerm *term, double input) {
    return isnan(input) ? 0 : term->slope * (clamped(input, term->low, term->high) - term->center);
}

double retransformed_mean(const Retransformation *fit, double shift, double pred, double sd) {
    const double correction = fit->is_log_normal
                                  ? square(sd) / 2
                                  : fit->intercept + term_at(&fit->terms[BY_PREDICTION], pred) +
                                        term_at(&fit->terms[BY_VARIANCE], square(sd));
    const double mean = exp(pred + correction) - shift;
    return !isfinite(mean) ? NAN : fit->is_never_negative ? fmax(mean, 0) : mean;
}

void retransformation_store(Archive *file, Retransformation *fit) {
    store_flag(file, "log_normal", &fit->is_log_normal);
    if (fit->is_log_normal)
        return;
    store_flag(file, "never_negative", &fit->is_never_negative);
    store_number(file, "intercept", &fit->intercept);
    for (CorrectionTerm *term = fit->terms; term < fit->terms + CORRECTION_TERMS; term++) {
        store_number(file, "slope", &term->slope);
        store_number(file, "center", &term->center);
        store_number(file, "low", &term->low);
        store_number(file, "high", &term->high);
    }
}

// A smoother that gives each row's own target the leverage h leaves residuals whose covariance with
// the predictions is about h / (1 − h) of their variance. Held-out residuals have none.
bool shows_overfitting(const LogPredictions *rows) {
    const double center = weighted_mean(rows->pred, rows->weight, rows->n);
    double covariance = 0, variance = 0;
    for (size_t i = 0; i < rows->n; i++) {
        const double residual = rows->y[i] - rows->pred[i];
        covariance += rows->weight[i] * residual * (rows->pred[i] - center);
        variance += rows->weight[i] * square(residual);
    }
    return covariance >= OVERFITTED_LEVERAGE * (covariance + variance);
}

// For such a smoother the result is near the leave-one-out prediction.
void widen_residuals(LogPredictions *rows) {
    double stated = 0, found = 0;
    for (size_t i = 0; i < rows->n; i++) {
        stated += rows->weight[i] * square(rows->sd[i]);
        found += rows->weight[i] * square(rows->y[i] - rows->pred[i]);
    }
    const double factor = found > 0 ? fmax(sqrt(stated / found), 1) : 1;
    for (size_t i = 0; i < rows->n; i++)
        rows->pred[i] = rows->y[i] - factor * (rows->y[i] - rows->pred[i]);
}
