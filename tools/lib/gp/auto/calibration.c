#include "gp/auto/calibration.h"

#include "base/memory.h"
#include "gp/auto/extrapolation.h"
#include "gp/auto/holdout.h"
#include "gp/auto/link.h"
#include "gp/auto/merging.h"
#include "gp/auto/repeats.h"
#include "numeric/array.h"

#include <string.h>

enum { FEW_GROUPS = 250 }; // with fewer, every fold is needed to show how much they differ

static const double TOLERATED_EXCESS = 0.1; // of a class among the held-out rows

void validation_free(Validation *held) {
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

static void add_rows(Validation *held, RowList list, const double *means, size_t outputs) {
    held->means = extended(held->means, held->count * outputs, means, list.count * outputs);
    held->rows = RESIZE(size_t, held->rows, held->count + list.count);
    for (size_t i = 0; i < list.count; i++)
        held->rows[held->count++] = list.rows[i];
}

void leave_rows_out(const Member *member, const TrainRows *train, size_t k, Validation *held) {
    Holdout holdout = holdout_new(train, k);
    if (holdout.held_out.count > 0) {
        Predictive predictive =
            posterior_leave_out(&member->posterior, holdout.held_out.rows, holdout.held_out.count);
        add_rows(held, holdout.held_out, predictive.mean, train->outputs);
        predictive_free(&predictive);
    }
    holdout_free(&holdout);
}

// One holdout's rows, as they would come to a model of its fitted rows alone.
typedef struct {
    TrainRows train; // borrowed, but with the ranges of the fitted rows
    Holdout holdout;
    double *x; // the held-out rows' features
} Backtest;

static Backtest backtest_new(const TrainRows *train, size_t k) {
    Backtest b = {.train = *train, .holdout = holdout_new(train, k)};
    const RowList fitted = b.holdout.fitted, held_out = b.holdout.held_out;
    double *x = train_rows_warped(train, train->knots.at, fitted.rows, fitted.count);
    b.train.ranges = train->ranges ? ranges_new(x, fitted.count, train->knots.p) : NULL;
    FREE(x);
    b.x = train_rows_warped(train, train->knots.at, held_out.rows, held_out.count);
    return b;
}

// Adds the rows' variances to `held` if they are needed, and then optionally their means.
static Status refit(const Member *original, const Backtest *b, GpNeed need, bool adds_means,
                    Validation *held) {
    const RowList rows = b->holdout.held_out;
    Member member = {.prior = original->prior};
    const Status status =
        member_fit(&member, &b->train, b->holdout.fitted, sizes_for(b->train.n), need);
    if (!status.failed) {
        Predictive f = predict_at_edge(&member, &b->train, b->x, rows.count, need);
        if (f.variance)
            held->variance = extended(held->variance, held->count, f.variance, rows.count);
        if (adds_means && !b->train.classes) {
            double *added = extrapolate(&member, &b->train, b->x, rows.count, f.mean);
            held->trend_variance = extended(held->trend_variance, held->count, added, rows.count);
            FREE(added);
        }
        if (adds_means)
            add_rows(held, rows, f.mean, b->train.outputs);
        predictive_free(&f);
    }
    posterior_free(&member.posterior);
    return status;
}

static size_t backtest_count(const TrainRows *train, size_t members) {
    const size_t holdouts = holdout_count(train);
    return train->group && count_codes(train->group, train->n) < FEW_GROUPS
               ? holdouts
               : min_size(members, holdouts);
}

// The means are those of the member that was kept from the rows, and the variances the first's.
Status backtest(const Member *members, size_t count, const TrainRows *train, Validation *held) {
    const size_t holdouts = backtest_count(train, count);
    const Stretch whole = progress_stretch();
    Status status = SUCCESS;
    for (size_t k = 0; k < holdouts && !status.failed; k++) {
        const Member *own = members + k % count;
        Backtest b = backtest_new(train, k);
        progress_part(whole, 2 * k, 2 * holdouts);
        if (!train->classes && own != members)
            status = refit(members, &b, NEED_VARIANCES, false, held);
        progress_part(whole, 2 * k + 1, 2 * holdouts);
        const GpNeed need = !train->classes && own == members ? NEED_VARIANCES : NEED_MEANS;
        if (!status.failed)
            status = refit(own, &b, need, true, held);
        FREE(b.train.ranges);
        holdout_free(&b.holdout);
        FREE(b.x);
    }
    return status;
}

// The size of the part of one copy's error that the trend's variance does not cover.
static double uncovered_error(const TrainRows *train, const Validation *held, size_t i) {
    const size_t row = held->rows[i];
    const double error = fabs(train->y[row] + train->deviation[row] / train->unit - held->means[i]);
    if (!held->trend_variance)
        return error;
    return sqrt(fmax(square(error) - square(NORMAL_95) * held->trend_variance[i], 0));
}

double calibrate_amplitude(const Member *first, const TrainRows *train, const Validation *held,
                           size_t user_rows) {
    const double noise = auto_prior_noise(&first->prior);
    Predictive left_out = {0};
    if (!held->variance && held->count > 0)
        left_out = posterior_leave_out(&first->posterior, held->rows, held->count);
    const double *variance = held->variance ? held->variance : left_out.variance;
    double *z = NEW(double, held->count + train->repeat_count);
    size_t count = held->count;
    for (size_t i = 0; i < count; i++)
        z[i] = uncovered_error(train, held, i) / sqrt(variance[i] + noise);

    // The repeats are thinned to the share of the other train rows that was held out.
    Predictive repeated = leave_repeats_out(first, train);
    const size_t others = user_rows - train->repeat_count;
    for (size_t i = 0; i < train->repeat_count; i++)
        if (held->count == 0 || i * held->count % others < held->count) {
            const double error = repeat_target(train, train->repeats + i, 0) - repeated.mean[i];
            z[count++] = fabs(error) / sqrt(repeated.variance[i] + noise);
        }
    const double amplitude = train->unit * band_half_width(z, NULL, count) / NORMAL_95;
    predictive_free(&repeated);
    predictive_free(&left_out);
    FREE(z);
    return amplitude;
}

// The held-out rows may happen to have too few of a rare class, or too many. They are then weighted
// to the shares of all the rows. In time the latest rows' shares are the better guide.
static void restore_class_shares(const TrainRows *train, const double *all_weight, double *shares,
                                 double *weight, size_t count) {
    const size_t classes = train->classes;
    double *factor = NEW(double, classes), *held = NEW(double, classes);
    const double scale = sum(weight, count) / sum(all_weight, train->n);
    for (size_t i = 0; i < train->n; i++)
        add_multiple(factor, scale * all_weight[i], train->shares + i * classes, classes);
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

// The factor that turns the train rows' weights into numbers of independent trials.
static double trials_per_weight(const TrainRows *train, size_t user_rows) {
    double sets = 0;
    for (size_t i = 0; i < train->n; i++)
        sets += !train->recurs[i];
    const double others = (double)(user_rows - train->repeat_count);
    const double trials = fmax(others / COPIES_A_TRIAL, sets) + (double)train->repeat_count;
    return trials / (double)train->n *
           (sum(train->search_weight, train->n) / sum(train->weight, train->n));
}

// The held-out rows come first, and then the repeats, whose weights are scaled down by the
// share of the other rows that was held out.
double *calibrate_link(const Member *first, const TrainRows *train, const Validation *held,
                       size_t user_rows) {
    const size_t classes = train->classes, count = held->count + train->repeat_count;
    double *weight = RESIZE(double, gather(train->weight, 1, held->rows, held->count), count);
    double *shares = NEW(double, count *classes), *unrepeated = NEW(double, train->n);
    for (size_t i = 0; i < train->n; i++)
        unrepeated[i] = train->recurs[i] ? 0 : train->weight[i];
    for (size_t i = 0; i < held->count; i++)
        add_multiple(shares + i * classes, 1, train->shares + held->rows[i] * classes, classes);
    const double held_share =
        held->count ? sum(weight, held->count) / sum(unrepeated, train->n) : 1;
    for (size_t i = held->count; i < count; i++) {
        const Repeat *repeat = &train->repeats[i - held->count];
        weight[i] = held_share * repeat->weight;
        shares[i * classes + repeat->label] = 1;
    }
    scale_by(weight, trials_per_weight(train, user_rows), count);
    if (!train->period && held->count > 0)
        restore_class_shares(train, unrepeated, shares, weight, held->count);

    Predictive repeated = leave_repeats_out(first, train);
    double *means = NEW(double, count * train->outputs), *theta = NEW(double, link_size(classes));
    add_multiple(means, 1, held->means, held->count * train->outputs);
    add_multiple(means + held->count * train->outputs, 1, repeated.mean,
                 train->repeat_count * train->outputs);
    link_fit((Link){.classes = classes, .base = train->base}, means, shares, weight, count, theta);
    predictive_free(&repeated);
    FREE(means);
    FREE(unrepeated);
    FREE(shares);
    FREE(weight);
    return theta;
}
