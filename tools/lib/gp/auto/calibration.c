#include "gp/auto/calibration.h"

#include "base/memory.h"
#include "gp/auto/link.h"
#include "gp/auto/merging.h"
#include "gp/auto/repeats.h"
#include "numeric/array.h"

static const double TOLERATED_EXCESS = 0.1; // of a class among the held-out rows

// The size of the part of one copy's error that the trend's variance does not cover.
static double uncovered_error(const TrainRows *train, const Validation *held, size_t i,
                              double mean) {
    const size_t row = held->rows[i];
    const double error = fabs(train->y[row] + train->deviation[row] / train->unit - mean -
                              (held->rise ? held->rise[i] : 0));
    if (!held->rise)
        return error;
    return sqrt(fmax(square(error) - square(NORMAL_95) * held->rise_variance[i], 0));
}

double calibrate_amplitude(const Member *first, const TrainRows *train, const Validation *held,
                           const double *means, const double *factor) {
    const double noise = auto_prior_noise(&first->prior);
    Predictive left_out = {0};
    if (!held->variance && held->count > 0)
        left_out = posterior_leave_out(&first->posterior, held->rows, held->count);
    const double *variance = held->variance ? held->variance : left_out.variance;
    double *z = NEW(double, held->count + train->repeat_count);
    size_t count = held->count;
    for (size_t i = 0; i < count; i++)
        z[i] = uncovered_error(train, held, i, means[i]) / sqrt(variance[i] + noise) /
               weight_at(factor, held->rows[i]);

    // The repeats are thinned to the share of the other train rows that was held out.
    Predictive repeated = leave_repeats_out(first, train);
    const size_t others = train->user_rows - train->repeat_count;
    for (size_t i = 0; i < train->repeat_count; i++)
        if (held->count == 0 || i * held->count % others < held->count) {
            const double error = repeat_target(train, train->repeats + i, 0) - repeated.mean[i];
            z[count++] = fabs(error) / sqrt(repeated.variance[i] + noise) /
                         weight_at(factor, train->repeats[i].set);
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

// The factor that turns the train rows' weights into numbers of independent trials. Rows of uneven
// weight count as fewer (Kish).
static double trials_per_weight(const TrainRows *train) {
    double sets = 0, squares = 0;
    for (size_t i = 0; i < train->n; i++) {
        sets += !train->recurs[i];
        squares += square(train->weight[i]) / train->copies[i];
    }
    const double evenness =
        square(sum(train->weight, train->n)) / squares / (double)train->user_rows;
    const double others = (double)(train->user_rows - train->repeat_count);
    const double trials = fmax(others / COPIES_A_TRIAL, sets) + (double)train->repeat_count;
    return evenness * trials / (double)train->n *
           (sum(train->search_weight, train->n) / sum(train->weight, train->n));
}

static double *unrepeated_weights(const TrainRows *train) {
    double *weight = NEW(double, train->n);
    for (size_t i = 0; i < train->n; i++)
        weight[i] = train->recurs[i] ? 0 : train->weight[i];
    return weight;
}

double *held_out_trials(const TrainRows *train, const Validation *held) {
    const size_t classes = train->classes;
    double *weight = gather(train->weight, 1, held->rows, held->count),
           *all = unrepeated_weights(train);
    double *trials = gather(train->shares, classes, held->rows, held->count);
    scale_by(weight, trials_per_weight(train), held->count);
    if (!train->period && held->count > 0)
        restore_class_shares(train, all, trials, weight, held->count);
    for (size_t i = 0; i < held->count; i++)
        scale_by(trials + i * classes, weight[i], classes);
    FREE(all);
    FREE(weight);
    return trials;
}

// The held-out rows come first, and then the repeats, whose weights are scaled down by the
// share of the other rows that was held out.
double *calibrate_link(const Member *first, const TrainRows *train, const Validation *held,
                       const double *means) {
    const size_t classes = train->classes, outputs = train->outputs,
                 count = held->count + train->repeat_count;
    double *shares = NEW(double, count *classes), *weight = NEW(double, count);
    double *trials = held_out_trials(train, held), *unrepeated = unrepeated_weights(train),
           held_weight = 0;
    for (size_t i = 0; i < held->count; i++) {
        weight[i] = sum(trials + i * classes, classes);
        add_multiple(shares + i * classes, 1 / weight[i], trials + i * classes, classes);
        held_weight += train->weight[held->rows[i]];
    }
    const double held_share = held->count ? held_weight / sum(unrepeated, train->n) : 1;
    const double trials_a_weight = held_share * trials_per_weight(train);
    for (size_t i = held->count; i < count; i++) {
        const Repeat *repeat = &train->repeats[i - held->count];
        weight[i] = trials_a_weight * repeat->weight;
        shares[i * classes + repeat->label] = 1;
    }

    Predictive repeated = leave_repeats_out(first, train);
    double *all_means = NEW(double, count *outputs), *theta = NEW(double, link_size(classes));
    add_multiple(all_means, 1, means, held->count * outputs);
    add_multiple(all_means + held->count * outputs, 1, repeated.mean,
                 train->repeat_count * outputs);
    link_fit((Link){.classes = classes, .base = train->base}, all_means, shares, weight, count,
             theta);
    predictive_free(&repeated);
    FREE(all_means);
    FREE(unrepeated);
    FREE(trials);
    FREE(shares);
    FREE(weight);
    return theta;
}
