#include "gp/auto/calibration.h"

#include "base/memory.h"
#include "gp/auto/extrapolation.h"
#include "gp/auto/holdout.h"
#include "gp/auto/link.h"
#include "gp/auto/repeats.h"
#include "gp/band.h"
#include "numeric/array.h"

#include <string.h>

enum {
    MOST_HELD_OUT = 4000, // rows of one trial
    FEW_GROUPS = 250,     // with fewer, every fold is needed to show how much they differ
};

static const double TOLERATED_EXCESS = 0.1; // of a class among the held-out rows

void evidence_free(Evidence *held) {
    FREE(held->rows);
    FREE(held->means);
    FREE(held->variance);
    FREE(held->trend_variance);
}

static double *extended(double *values, size_t count, const double *more, size_t added) {
    values = RESIZE(double, values, count + added);
    memcpy(values + count, more, added * sizeof *more);
    return values;
}

static void add_rows(Evidence *held, RowList list, const double *means, size_t outputs) {
    held->means = extended(held->means, held->count * outputs, means, list.count * outputs);
    held->rows = RESIZE(size_t, held->rows, held->count + list.count);
    for (size_t i = 0; i < list.count; i++)
        held->rows[held->count++] = list.rows[i];
}

static Trial capped_trial(const Sample *s, size_t k) {
    Trial trial = trial_new(s, k);
    trial.held_out.count = min_size(trial.held_out.count, MOST_HELD_OUT);
    return trial;
}

void leave_rows_out(const Member *member, const Sample *s, size_t k, Evidence *held) {
    Trial trial = capped_trial(s, k);
    if (trial.held_out.count > 0) {
        Forecast forecast = member_leave_out(member, s, trial.held_out.rows, trial.held_out.count);
        add_rows(held, trial.held_out, forecast.mean, s->outputs);
        forecast_free(&forecast);
    }
    trial_free(&trial);
}

// A trial's held-out rows, as they would come to a model of its fitted rows alone.
typedef struct {
    Sample fitted;
    VecchiaSizes sizes;
    RowList rows;
    double *x, *places;
} Backtest;

static Backtest backtest_new(const Sample *s, const Trial *trial, VecchiaSizes sizes) {
    Backtest b = {.fitted = sample_part(s, trial->fitted.rows, trial->fitted.count),
                  .sizes = sizes,
                  .rows = trial->held_out,
                  .x = sample_features(s, trial->held_out.rows, trial->held_out.count)};
    b.places = anchor_places(&b.fitted, b.x, b.rows.count);
    return b;
}

static void backtest_free(Backtest *b) {
    sample_part_free(&b->fitted);
    FREE(b->x);
    FREE(b->places);
}

// Adds the rows' means to `held`, or their variances, or both. The variances must come first.
static Status refit(const AutoPrior *prior, const Backtest *b, bool adds_variance, bool adds_means,
                    Evidence *held) {
    const Sample *s = &b->fitted;
    const size_t count = b->rows.count;
    Member member = {.prior = *prior};
    const Status status = member_condition(&member, s, b->sizes, adds_variance);
    if (!status.failed) {
        Forecast forecast = member_predict(&member, s, b->places, count, adds_variance);
        if (adds_variance)
            held->variance = extended(held->variance, held->count, forecast.variance, count);
        if (adds_means && !s->classes) {
            double *added = extrapolate(&member, s, b->x, count, forecast.mean);
            held->trend_variance = extended(held->trend_variance, held->count, added, count);
            FREE(added);
        }
        if (adds_means)
            add_rows(held, b->rows, forecast.mean, s->outputs);
        forecast_free(&forecast);
    }
    member_free_posterior(&member);
    return status;
}

static size_t backtest_count(const Sample *s, size_t members) {
    const size_t trials = trial_count(s);
    return s->group && count_codes(s->group, s->n) < FEW_GROUPS ? trials
                                                                : min_size(members, trials);
}

Status backtest(const Member *members, size_t count, const Sample *s, VecchiaSizes sizes,
                Evidence *held) {
    const size_t trials = backtest_count(s, count);
    const Stretch whole = progress_stretch();
    Status status = SUCCESS;
    for (size_t k = 0; k < trials && !status.failed; k++) {
        const Member *own = members + k % count;
        Trial trial = capped_trial(s, k);
        Backtest b = backtest_new(s, &trial, sizes);
        progress_part(whole, 2 * k, 2 * trials);
        if (!s->classes && own != members)
            status = refit(&members->prior, &b, true, false, held);
        progress_part(whole, 2 * k + 1, 2 * trials);
        if (!status.failed)
            status = refit(&own->prior, &b, !s->classes && own == members, true, held);
        backtest_free(&b);
        trial_free(&trial);
    }
    return status;
}

// The size of the part of a row's error that the trend's variance does not cover.
static double uncovered_error(const Sample *s, const Evidence *held, size_t i) {
    const double error = fabs(s->one_y[held->rows[i]] - held->means[i]);
    if (!held->trend_variance)
        return error;
    return sqrt(fmax(square(error) - square(NORMAL_95) * held->trend_variance[i], 0));
}

double amplitude_for(const Member *first, const Sample *s, const Evidence *held,
                     size_t train_rows) {
    const double noise = auto_prior_noise(&first->prior);
    Forecast left_out = {0};
    if (!held->variance && held->count > 0)
        left_out = member_leave_out(first, s, held->rows, held->count);
    const double *variance = held->variance ? held->variance : left_out.variance;
    double *z = NEW(double, held->count + s->repeat_count);
    size_t count = held->count;
    for (size_t i = 0; i < count; i++)
        z[i] = uncovered_error(s, held, i) / sqrt(variance[i] + noise);

    // The repeats are thinned to the share of the other train rows that was held out.
    Forecast repeated = leave_repeats_out(first, s);
    const size_t others = train_rows - s->repeat_count;
    for (size_t i = 0; i < s->repeat_count; i++)
        if (held->count == 0 || i * held->count % others < held->count) {
            const double error = repeat_target(s, s->repeats + i, 0) - repeated.mean[i];
            z[count++] = fabs(error) / sqrt(repeated.variance[i] + noise);
        }
    const double amplitude = s->unit * band_reach(z, NULL, count) / NORMAL_95;
    forecast_free(&repeated);
    forecast_free(&left_out);
    FREE(z);
    return amplitude;
}

// The held-out rows may happen to have too few of a rare class, or too many. They are then weighted
// to the shares of all the rows. In time the latest rows' shares are the better guide.
static void restore_class_shares(const Sample *s, const double *all_weight, double *shares,
                                 double *weight, size_t count) {
    const size_t classes = s->classes;
    double *factor = NEW(double, classes), *held = NEW(double, classes);
    const double scale = sum(weight, count) / sum(all_weight, s->n);
    for (size_t i = 0; i < s->n; i++)
        add_multiple(factor, scale * all_weight[i], s->shares + i * classes, classes);
    for (size_t i = 0; i < count; i++)
        add_multiple(held, weight[i], shares + i * classes, classes);
    bool is_off = false;
    for (size_t c = 0; c < classes; c++) {
        factor[c] = held[c] > 0 ? factor[c] / held[c] : 1;
        is_off |= fabs(factor[c] - 1) > TOLERATED_EXCESS;
    }
    for (size_t i = 0; is_off && i < count; i++) {
        multiply_each(shares + i * classes, factor, classes);
        const double total = sum(shares + i * classes, classes);
        scale_by(shares + i * classes, 1 / total, classes);
        weight[i] *= total;
    }
    FREE(held);
    FREE(factor);
}

// What turns the sample's weights into numbers of independent trials.
static double trials_per_weight(const Sample *s, size_t train_rows) {
    double sets = 0;
    for (size_t i = 0; i < s->n; i++)
        sets += !s->recurs[i];
    const double others = (double)(train_rows - s->repeat_count);
    const double trials = fmax(others / COPIES_A_TRIAL, sets) + (double)s->repeat_count;
    return trials / (double)s->n * (sum(s->search_weight, s->n) / sum(s->weight, s->n));
}

// The held-out rows come first, and then the repeats, which are made lighter as those are fewer.
double *link_for(const Member *first, const Sample *s, const Evidence *held, size_t train_rows) {
    const size_t classes = s->classes, count = held->count + s->repeat_count;
    double *weight = RESIZE(double, gather(s->weight, 1, held->rows, held->count), count);
    double *shares = NEW(double, count *classes), *unrepeated = NEW(double, s->n);
    for (size_t i = 0; i < s->n; i++)
        unrepeated[i] = s->recurs[i] ? 0 : s->weight[i];
    for (size_t i = 0; i < held->count; i++)
        add_multiple(shares + i * classes, 1, s->shares + held->rows[i] * classes, classes);
    const double held_share = held->count ? sum(weight, held->count) / sum(unrepeated, s->n) : 1;
    for (size_t i = held->count; i < count; i++) {
        const Repeat *repeat = &s->repeats[i - held->count];
        weight[i] = held_share * repeat->weight;
        shares[i * classes + repeat->label] = 1;
    }
    scale_by(weight, trials_per_weight(s, train_rows), count);
    if (!s->period && held->count > 0)
        restore_class_shares(s, unrepeated, shares, weight, held->count);

    Forecast repeated = leave_repeats_out(first, s);
    double *means = NEW(double, count * s->outputs), *theta = NEW(double, link_size(classes));
    add_multiple(means, 1, held->means, held->count * s->outputs);
    add_multiple(means + held->count * s->outputs, 1, repeated.mean, s->repeat_count * s->outputs);
    link_fit((Link){classes, .base = s->base}, means, shares, weight, count, theta);
    forecast_free(&repeated);
    FREE(means);
    FREE(unrepeated);
    FREE(shares);
    FREE(weight);
    return theta;
}
