#include "model/auto/counts.h"

#include "eval/clusters.h"

enum { VARIANCE_STEPS = 20 };

static const double AMOUNTS_SCALE = 10; // past which whole numbers are taken for amounts
static const double LEAST_VARIATION = 1e-6, LEAST_SHARE = 1e-3;

// Each row's log rate, from trees that were kept from it and from its group or its stretch of time.
static double *pilot_log_rates(const Data *data, size_t seed) {
    Clusters clusters = clusters_of(data->group, data->time, data->n);
    const Folds folds = {.count = FOLDS, .of_row = NEW(size_t, data->n)};
    for (size_t i = 0; i < data->n; i++)
        folds.of_row[i] = (clusters.count > 1 ? clusters.of_row[i] : i) % FOLDS;
    TreeSettings settings = bagged_trees_settings(data, seed);
    settings.rate *= 2; // a rough pilot will do
    BaggedTrees pilot = {0};
    double *log_rates = bagged_trees_fit(&pilot, data, &folds, &settings);
    bagged_trees_free(&pilot);
    FREE(folds.of_row);
    clusters_free(&clusters);
    return log_rates;
}

static double *expected_counts(const Data *data, const double *log_rates) {
    double *mean = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        mean[i] = exp(log_rates[i] + offset_of(data, i));
    return mean;
}

// Weighted sums of powers of the means m, and of those times the squared errors r.
typedef struct {
    double m2, m3, m4, rm, rm2;
} PowerSums;

// Each row weighs by the inverse square of the variance that it is thought to have.
static PowerSums power_sums(const Data *data, const double *mean, CountVariance last) {
    PowerSums s = {0};
    for (size_t i = 0; i < data->n; i++) {
        const double m = mean[i], r = square(data->y[i] - m);
        const double weight = data->weight[i] / square(last.scale + last.dispersion * m);
        s.m2 += weight;
        s.m3 += weight * m;
        s.m4 += weight * m * m;
        s.rm += weight * r / m;
        s.rm2 += weight * r;
    }
    return s;
}

// By least squares on the squared errors, reweighted until they are efficient. Where the means
// hardly differ, the two terms cannot be told apart, and the first takes all.
static CountVariance fit_variance(const Data *data, const double *mean, bool has_scale) {
    CountVariance v = {.scale = 1};
    for (size_t step = 0; step < VARIANCE_STEPS; step++) {
        const PowerSums s = power_sums(data, mean, v);
        const double determinant = s.m2 * s.m4 - square(s.m3), most = s.rm / s.m2;
        if (has_scale && determinant > LEAST_VARIATION * s.m2 * s.m4)
            v.scale =
                fmin(fmax((s.rm * s.m4 - s.rm2 * s.m3) / determinant, LEAST_SHARE * most), most);
        else if (has_scale)
            v.scale = most;
        v.scale = v.scale > 0 ? v.scale : 1;
        v.dispersion = fmax((s.rm2 - v.scale * s.m3) / s.m4, 0);
    }
    return v;
}

static CountVariance variance_about(const Data *data, const double *mean) {
    const CountVariance of_amounts = fit_variance(data, mean, true);
    bool are_counts = of_amounts.scale < AMOUNTS_SCALE;
    for (size_t i = 0; i < data->n; i++)
        are_counts &= data->y[i] == floor(data->y[i]);
    return are_counts ? fit_variance(data, mean, false) : of_amounts;
}

// Any curvature keeps the likelihood's slope at the pilot, y − m. Newton's is m, and would send a
// count far above m much too far, so such a count takes the secant's, which leads to its logarithm.
static Data working_data(const Data *data, const double *log_rates) {
    double *mean = expected_counts(data, log_rates);
    const CountVariance variance = variance_about(data, mean);
    Data working = *data;
    working.are_counts = false;
    working.offset = NULL;
    working.y = NEW(double, data->n);
    working.weight = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++) {
        const double excess = data->y[i] / mean[i] - 1, step = excess > 0 ? log1p(excess) : excess;
        const double curvature = excess > 0 ? mean[i] * excess / step : mean[i];
        working.y[i] = log_rates[i] + step;
        working.weight[i] =
            data->weight[i] * curvature / (variance.scale + variance.dispersion * mean[i]);
    }
    FREE(mean);
    return working;
}

// The factor makes the held-out rates add up to the counts.
static CountLink link_for(const Data *data, const double *held_out) {
    double *mean = expected_counts(data, held_out);
    CountLink link = {.factor =
                          dot(data->weight, data->y, data->n) / dot(data->weight, mean, data->n)};
    scale_by(mean, link.factor, data->n);
    link.variance = variance_about(data, mean);
    FREE(mean);
    return link;
}

static const double PILOT_SHARE = 0.15; // of the progress bar

Status stack_fit_counts(Stack *stack, CountLink *link, const Data *data, StackSettings settings) {
    const Stretch whole = progress_stretch();
    progress_narrow(whole, 0, PILOT_SHARE);
    double *log_rates = data->n > 1 ? pilot_log_rates(data, settings.seed) : NEW(double, 1);
    Data working = working_data(data, log_rates);
    progress_narrow(whole, PILOT_SHARE, 1);
    Values held_out = {0};
    settings.keeps_outliers = true;
    const Status status =
        stack_fit(stack, &working, settings, (StackOutputs){.held_out = &held_out});
    if (!status.failed)
        *link = link_for(data, held_out.mean);
    FREE(held_out.mean);
    FREE(working.y);
    FREE(working.weight);
    FREE(log_rates);
    return status;
}

Values stack_predict_counts(const Stack *stack, const CountLink *link, const double *x, size_t rows,
                            bool wants_sd) {
    Values values = stack_predict_values(stack, x, rows, false, false);
    values.sd = wants_sd ? NEW(double, rows) : NULL;
    for (size_t i = 0; i < rows; i++) {
        const double mean = values.mean[i] = link->factor * exp(values.mean[i]);
        if (wants_sd)
            values.sd[i] =
                sqrt(link->variance.scale * mean +
                     square(mean) * (link->variance.dispersion + square(values.trend_sd[i])));
    }
    return values;
}

void count_link_store(Archive *file, CountLink *link) {
    store_number(file, "rate-factor", &link->factor);
    store_number(file, "dispersion", &link->variance.dispersion);
    store_number(file, "scale", &link->variance.scale);
    archive_check(file,
                  link->factor > 0 && link->variance.scale > 0 && link->variance.dispersion >= 0,
                  "dispersion");
}
