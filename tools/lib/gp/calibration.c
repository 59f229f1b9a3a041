#include "gp/calibration.h"

#include "base/memory.h"
#include "gp/band.h"
#include "gp/extrapolation.h"
#include "gp/link.h"
#include "gp/trials.h"
#include "numeric/array.h"

#include <string.h>

enum {
    MOST_HELD_OUT = 4000, // rows of one trial
    FEW_GROUPS = 250,     // with fewer, every fold is needed to show how much they differ
};

static const double TOLERATED_EXCESS = 0.1; // of a class among the held-out rows
// A few copies of each row may be a file pasted twice. Many are more likely trials of their own.
static const double COPIES_A_TRIAL = 3;

void evidence_free(Evidence *held) {
    free(held->rows);
    free(held->means);
    free(held->variance);
    free(held->trend_variance);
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
    Forecast forecast = member_leave_out(member, s, trial.held_out.rows, trial.held_out.count);
    add_rows(held, trial.held_out, forecast.mean, s->outputs);
    forecast_free(&forecast);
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
    free(b->x);
    free(b->places);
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
            free(added);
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

double amplitude_for(const Member *first, const Sample *s, const Evidence *held) {
    Forecast left_out = {0};
    if (!held->variance)
        left_out = member_leave_out(first, s, held->rows, held->count);
    const double *variance = held->variance ? held->variance : left_out.variance;
    double *z = NEW(double, held->count);
    for (size_t i = 0; i < held->count; i++)
        z[i] = uncovered_error(s, held, i) / sqrt(variance[i] + auto_prior_noise(&first->prior));
    const double amplitude = s->unit * band_reach(z, held->count) / NORMAL_95;
    forecast_free(&left_out);
    free(z);
    return amplitude;
}

// The held-out rows may happen to have too few of a rare class, or too many. They are then weighted
// to the shares of all the rows. In time the latest rows' shares are the better guide.
static void restore_class_shares(const Sample *s, double *shares, double *weight, size_t count) {
    const size_t classes = s->classes;
    double *factor = NEW(double, classes), *held = NEW(double, classes);
    const double scale = sum(weight, count) / sum(s->search_weight, s->n);
    for (size_t i = 0; i < s->n; i++)
        add_multiple(factor, scale * s->search_weight[i], s->shares + i * classes, classes);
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
    free(held);
    free(factor);
}

double *link_for(const Sample *s, const Evidence *held, double rows_each) {
    double *theta = NEW(double, link_size(s->classes));
    double *weight = gather(s->search_weight, 1, held->rows, held->count);
    double *shares = gather(s->shares, s->classes, held->rows, held->count);
    scale_by(weight, fmax(rows_each / COPIES_A_TRIAL, 1), held->count);
    if (!s->period)
        restore_class_shares(s, shares, weight, held->count);
    link_fit((Link){s->classes, .base = s->base}, held->means, shares, weight, held->count, theta);
    free(shares);
    free(weight);
    return theta;
}
