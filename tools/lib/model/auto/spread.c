#include "model/auto/spread.h"

#include "eval/clusters.h"

#include <string.h>

enum { FEWEST_ERRORS = 60, MANY_ERRORS = 3000, MOST_TREES = 150 };

static const double SIZE_RATE = 0.12, MEDIAN_RATE = 0.3;
static const double GAMMA_POWER = 2;
static const double LEAST_SIZE = 1e-3;      // of the usual one, since a gamma variable is never 0
static const double USUAL_VARIANCES = 0.99; // the share of the errors that `most_variance` bounds
static const double CLEAR_GAIN = 0.75;      // of the 95% margin of error

static double *tree_features(size_t p, const double *places, const double *variance, size_t rows) {
    const size_t width = p + 1;
    double *x = NEW(double, rows *width);
    for (size_t i = 0; i < rows; i++) {
        memcpy(x + i * width, places + i * p, p * sizeof *x);
        x[i * width + p] = variance[i];
    }
    return x;
}

// The errors as the trees take them. The data's targets are left to each bag.
typedef struct {
    const Errors *errors;
    Data data;
    size_t *levels, *source;
    Folds folds;
    TreeSettings settings;
} ErrorRows;

// New rows will land on a set that recurs, so its repeats are dealt among the folds.
static Folds folds_of_errors(const TrainRows *train, const Errors *errors) {
    Folds folds = holdout_folds(train);
    size_t *of_set = folds.of_row;
    folds.of_row = gather_counts(of_set, errors->set, errors->count);
    for (size_t i = 0; i < errors->count; i++)
        if (train->recurs[errors->set[i]])
            folds.of_row[i] = i % folds.count;
    FREE(of_set);
    return folds;
}

// An error is mostly noise, so the trees are fewer and shallower than the stack's own.
static TreeSettings tree_settings(const Data *data, size_t seed) {
    TreeSettings settings = bagged_trees_settings(data, seed);
    settings.trees = MOST_TREES;
    settings.rate = SIZE_RATE;
    settings.least_depth = data->n < MANY_ERRORS ? 1 : 3;
    settings.depth = data->n < MANY_ERRORS ? 4 : 7;
    settings.row_share = 0.5;
    return settings;
}

static ErrorRows error_rows_new(const TrainRows *train, const Errors *errors, size_t seed) {
    const size_t n = errors->count, p = train->knots.p;
    ErrorRows e = {.errors = errors,
                   .levels = NEW(size_t, p + 1),
                   .source = first_numbers(p + 1),
                   .folds = folds_of_errors(train, errors)};
    memcpy(e.levels, train->knots.levels, p * sizeof *e.levels);
    if (train->source)
        memcpy(e.source, train->source, p * sizeof *e.source);
    double *places = gather(train->places, p, errors->set, n);
    e.data = (Data){.n = n,
                    .p = p + 1,
                    .x = tree_features(p, places, errors->variance, n),
                    .y = NEW(double, n),
                    .weight = COPY(double, errors->weight, n),
                    .source = e.source,
                    .levels = e.levels,
                    .group = gather_counts(train->group, errors->set, n),
                    .time = train->period ? gather_counts(train->cluster, errors->set, n) : NULL};
    FREE(places);
    if (e.data.group)
        close_gaps(e.data.group, n);
    if (e.data.time)
        close_gaps(e.data.time, n);
    e.settings = tree_settings(&e.data, seed);
    return e;
}

static void error_rows_free(ErrorRows *e) {
    data_free(&e->data);
    FREE(e->levels);
    FREE(e->source);
    FREE(e->folds.of_row);
}

// Each error has a gain in the loss, or NaN if it is not to be judged.
static bool is_clear(const ErrorRows *e, const double *gain) {
    size_t count = 0, *judged = NEW(size_t, e->data.n);
    for (size_t i = 0; i < e->data.n; i++)
        if (!isnan(gain[i]))
            judged[count++] = i;
    double *gains = gather(gain, 1, judged, count),
           *weight = gather(e->data.weight, 1, judged, count);
    size_t *group = gather_counts(e->data.group, judged, count),
           *time = gather_counts(e->data.time, judged, count);
    Clusters clusters = clusters_of(group, time, count);
    const bool result = count > 1 && weighted_mean(gains, weight, count) >
                                         CLEAR_GAIN * margin_of_error(gains, weight, &clusters);
    clusters_free(&clusters);
    FREE(time);
    FREE(group);
    FREE(weight);
    FREE(gains);
    FREE(judged);
    return result;
}

// In time no fold holds the earliest rows out, so they get the bag's own scores.
static void fill_earliest(const BaggedTrees *bag, const Data *data, double *scores) {
    double *own = bagged_trees_scores(bag, data->x, data->n);
    for (size_t i = 0; i < data->n; i++)
        scores[i] = isnan(scores[i]) ? own[i] : scores[i];
    FREE(own);
}

// The gamma deviance weighs a relative error in a small size as it does one in a large size.
static void fit_size(Spread *spread, const ErrorRows *e, double usual_size, double *factor) {
    Data data = e->data;
    data.are_counts = true;
    data.power = GAMMA_POWER;
    for (size_t i = 0; i < data.n; i++)
        data.y[i] = fmax(data.y[i] / usual_size, LEAST_SIZE);
    double *scores = bagged_trees_fit(&spread->size, &data, &e->folds, &e->settings),
           *gain = NEW(double, data.n);
    for (size_t i = 0; i < data.n; i++)
        gain[i] = half_deviance(data.y[i], 0, GAMMA_POWER) -
                  half_deviance(data.y[i], scores[i], GAMMA_POWER);
    if (is_clear(e, gain)) {
        if (isnan(sum(scores, data.n)))
            fill_earliest(&spread->size, &data, scores);
        for (size_t i = 0; i < data.n; i++)
            factor[i] = exp(scores[i]);
    } else {
        bagged_trees_free(&spread->size);
    }
    FREE(gain);
    FREE(scores);
}

// Returns the held-out scores of a bag that is kept, or NULL. Trees could learn a fault of the
// stand-in for the stack, so only the stack's own errors judge them.
static double *try_median(Spread *spread, const ErrorRows *e, size_t trees) {
    const Data *data = &e->data;
    TreeSettings settings = e->settings;
    settings.fits_median = true;
    settings.rate = MEDIAN_RATE;
    settings.trees = trees;
    double *scores = bagged_trees_fit(&spread->median, data, &e->folds, &settings),
           *gain = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        gain[i] = trees == 0 || e->errors->is_held_out[i]
                      ? fabs(data->y[i]) - fabs(data->y[i] - scores[i])
                      : NAN;
    const bool is_kept = is_clear(e, gain);
    FREE(gain);
    if (is_kept)
        return scores;
    bagged_trees_free(&spread->median);
    FREE(scores);
    return NULL;
}

// Failing trees, one median for all rows is tried. Fits to the folds of a table then agree on it,
// as conformal needs them to.
static void fit_median(Spread *spread, const ErrorRows *e, RowSpreads own) {
    const Errors *errors = e->errors;
    for (size_t i = 0; i < errors->count; i++)
        e->data.y[i] = errors->error[i] / (own.factor[i] * sqrt(errors->variance[i]));
    double *scores = try_median(spread, e, MOST_TREES);
    if (!scores)
        scores = try_median(spread, e, 0);
    for (size_t i = 0; scores && i < errors->count; i++)
        own.shift[i] = scores[i] * own.factor[i] * sqrt(errors->variance[i]);
    FREE(scores);
}

RowSpreads spread_fit(Spread *spread, const TrainRows *train, const Errors *errors, size_t seed) {
    const size_t n = errors->count;
    const RowSpreads own = {.factor = filled(n, 1), .shift = NEW(double, n)};
    if (n < FEWEST_ERRORS)
        return own;
    ErrorRows e = error_rows_new(train, errors, seed);
    for (size_t i = 0; i < n; i++)
        e.data.y[i] = fabs(errors->error[i]) / sqrt(errors->variance[i]);
    const double usual_size = weighted_mean(e.data.y, e.data.weight, n);
    spread->most_variance = weighted_quantile(errors->variance, NULL, n, USUAL_VARIANCES);
    const Stretch whole = progress_stretch();
    if (usual_size > 0 && isfinite(usual_size)) {
        progress_part(whole, 0, 2);
        fit_size(spread, &e, usual_size, own.factor);
        progress_part(whole, 1, 2);
        fit_median(spread, &e, own);
    }
    error_rows_free(&e);
    return own;
}

static double *scores_or_zeros(const BaggedTrees *bag, const double *x, size_t rows) {
    return bag->models > 0 ? bagged_trees_scores(bag, x, rows) : NEW(double, rows);
}

// Variance beyond what the errors had comes from a lack of rows, which a low noise does not lessen.
RowSpreads spread_predict(const Spread *spread, const Knots *knots, const double *places,
                          const double *variance, size_t rows) {
    double *x = tree_features(knots->p, places, variance, rows);
    const RowSpreads s = {.factor = scores_or_zeros(&spread->size, x, rows),
                          .shift = scores_or_zeros(&spread->median, x, rows)};
    for (size_t i = 0; i < rows; i++) {
        const double own = exp(s.factor[i]), usual = fmin(variance[i], spread->most_variance);
        s.shift[i] *= own * sqrt(usual);
        s.factor[i] = own >= 1 ? own : sqrt(1 - (1 - square(own)) * usual / variance[i]);
    }
    FREE(x);
    return s;
}

static void store_bag(Archive *file, const char *name, BaggedTrees *bag, size_t p) {
    bool is_kept = bag->models > 0;
    store_optional_flag(file, name, &is_kept);
    if (is_kept)
        bagged_trees_store(file, bag, p + 1, 0);
}

void spread_store(Archive *file, Spread *spread, size_t p) {
    store_bag(file, "uneven", &spread->size, p);
    store_bag(file, "skewed", &spread->median, p);
    if (spread->size.models + spread->median.models > 0)
        store_number(file, "most-variance", &spread->most_variance);
}

void spread_free(Spread *spread) {
    bagged_trees_free(&spread->size);
    bagged_trees_free(&spread->median);
}
