#include "model/auto/counts.h"

#include "eval/clusters.h"

enum { DISPERSION_STEPS = 20 };

// Each row's log rate, from trees that were kept from it and from its group or its stretch of time.
static double *pilot_log_rates(const Data *data, size_t seed) {
    Clusters clusters = clusters_of(data->group, data->time, data->n);
    const Folds folds = {.count = FOLDS, .of_row = NEW(size_t, data->n)};
    for (size_t i = 0; i < data->n; i++)
        folds.of_row[i] = (clusters.count > 1 ? clusters.of_row[i] : i) % FOLDS;
    TreeSettings settings = bagged_trees_settings(data, seed);
    settings.rate *= 2;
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

// By the method of moments, with the weights that the last estimate makes efficient.
static double dispersion_about(const Data *data, const double *mean) {
    double dispersion = 0;
    for (size_t step = 0; step < DISPERSION_STEPS; step++) {
        double excess = 0, squares = 0;
        for (size_t i = 0; i < data->n; i++) {
            const double weight = data->weight[i] / square(1 + dispersion * mean[i]);
            excess += weight * (square(data->y[i] - mean[i]) - mean[i]);
            squares += weight * square(mean[i]);
        }
        dispersion = fmax(excess / squares, 0);
    }
    return dispersion;
}

// Any curvature keeps the likelihood's slope at the pilot, y − m. Newton's is m, and would send a
// count far above m much too far, so such a count takes the secant's, which leads to its logarithm.
static Data working_data(const Data *data, const double *log_rates) {
    double *mean = expected_counts(data, log_rates);
    const double dispersion = dispersion_about(data, mean);
    Data working = *data;
    working.are_counts = false;
    working.offset = NULL;
    working.y = NEW(double, data->n);
    working.weight = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++) {
        const double excess = data->y[i] / mean[i] - 1, step = excess > 0 ? log1p(excess) : excess;
        const double curvature = excess > 0 ? mean[i] * excess / step : mean[i];
        working.y[i] = log_rates[i] + step;
        working.weight[i] = data->weight[i] * curvature / (1 + dispersion * mean[i]);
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
    link.dispersion = dispersion_about(data, mean);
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
    const Status status = stack_fit_working(stack, &working, settings, log_rates);
    if (!status.failed)
        *link = link_for(data, log_rates);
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
                sqrt(mean + square(mean) * (link->dispersion + square(values.trend_sd[i])));
    }
    return values;
}

void count_link_store(Archive *file, CountLink *link) {
    store_number(file, "rate-factor", &link->factor);
    store_number(file, "dispersion", &link->dispersion);
    archive_check(file, link->factor > 0 && link->dispersion >= 0, "dispersion");
}
