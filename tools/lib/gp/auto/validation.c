#include "gp/auto/validation.h"

#include "gp/auto/extrapolation.h"
#include "numeric/array.h"

enum { FEW_GROUPS = 250 }; // with fewer, every fold is needed to show how much they differ

size_t holdouts_for(const TrainRows *train, size_t members) {
    const bool needs_all = train->group && count_codes(train->group, train->n) < FEW_GROUPS;
    return min_size(needs_all ? FOLDS : members, holdout_count(train));
}

Validation validation_new(const TrainRows *train, size_t members) {
    Validation held = {.holdouts = holdouts_for(train, members), .rows = NEW(size_t, train->n)};
    for (size_t k = 0; k < held.holdouts; k++) {
        Holdout holdout = holdout_new(train, k);
        for (size_t i = 0; i < holdout.held_out.count; i++)
            held.rows[held.count++] = holdout.held_out.rows[i];
        held.first[k + 1] = held.count;
        holdout_free(&holdout);
    }
    return held;
}

void validation_free(Validation *held) {
    FREE(held->rows);
    for (Style style = 0; style < STYLES; style++)
        FREE(held->means[style]);
    FREE(held->variance);
    FREE(held->rise);
    FREE(held->rise_variance);
}

RowList held_out_by(const Validation *held, size_t member) {
    const size_t *first = held->first + member % held->holdouts;
    return (RowList){.count = first[1] - first[0], .rows = held->rows + *first};
}

void validation_add(Validation *held, const TrainRows *train, Style style, size_t members,
                    size_t member, const double *means) {
    const size_t k = member % held->holdouts, outputs = train->outputs;
    const size_t sharing = max_size((members + held->holdouts - 1 - k) / held->holdouts, 1);
    if (!held->means[style])
        held->means[style] = NEW(double, held->count *outputs);
    add_multiple(held->means[style] + held->first[k] * outputs, 1 / (double)sharing, means,
                 held_out_by(held, k).count * outputs);
}

// One holdout's rows, as they would come to a model of its fitted rows alone.
typedef struct {
    TrainRows train; // borrowed, but with the ranges of the fitted rows
    PosteriorSizes sizes;
    Holdout holdout;
    size_t first;       // among the validation's rows
    double *x, *places; // of the held-out rows
} Backtest;

static Backtest backtest_new(const TrainRows *train, PosteriorSizes sizes, size_t k, size_t first) {
    Backtest b = {
        .train = *train, .sizes = sizes, .holdout = holdout_new(train, k), .first = first};
    const RowList fitted = b.holdout.fitted;
    double *x = train_rows_features(train, fitted);
    b.train.ranges =
        train->ranges ? ranges_new(x, fitted.count, train->knots.p, train->knots.levels) : NULL;
    FREE(x);
    b.x = train_rows_features(train, b.holdout.held_out);
    b.places = edge_places(&b.train, b.x, b.holdout.held_out.count);
    return b;
}

static void backtest_free(Backtest *b) {
    FREE(b->train.ranges);
    holdout_free(&b->holdout);
    FREE(b->x);
    FREE(b->places);
}

static void measure_rise(const Member *member, const Backtest *b, const double *means,
                         Validation *held) {
    const size_t count = b->holdout.held_out.count;
    double *risen = COPY(double, means, count);
    double *variance = extrapolate(member, &b->train, b->x, count, risen);
    for (size_t i = 0; i < count; i++) {
        held->rise[b->first + i] = risen[i] - means[i];
        held->rise_variance[b->first + i] = variance[i];
    }
    FREE(variance);
    FREE(risen);
}

// Returns the means in `f`, and writes whichever of the variance and the rise are wanted.
static Status refit(const Member *original, const Backtest *b, bool gives_variance, bool gives_rise,
                    Validation *held, Predictive *f) {
    const size_t count = b->holdout.held_out.count;
    const GpNeed need = gives_variance ? NEED_VARIANCES : NEED_MEANS;
    Member member = {.prior = original->prior};
    Status status = member_fit(&member, &b->train, b->holdout.fitted, b->sizes, (RowList){0}, NULL);
    if (!status.failed)
        status = posterior_fit(&member.posterior, need);
    if (!status.failed) {
        *f = member_predict(&member, &b->train.knots, b->places, count, need);
        if (gives_variance)
            add_multiple(held->variance + b->first, 1, f->variance, count);
        if (gives_rise)
            measure_rise(&member, b, f->mean, held);
    }
    posterior_free(&member.posterior);
    return status;
}

// A holdout's means are those of the first member that was kept from it.
Status backtest(const Family *family, const TrainRows *train, PosteriorSizes sizes,
                Validation *held) {
    const bool has_band = !train->classes;
    if (has_band) {
        held->variance = NEW(double, held->count);
        held->rise = NEW(double, held->count);
        held->rise_variance = NEW(double, held->count);
    }
    const Stretch whole = progress_stretch();
    Status status = SUCCESS;
    for (size_t k = 0; k < held->holdouts && !status.failed; k++) {
        const Member *first = family->members, *own = first + k % family->count;
        Backtest b = backtest_new(train, sizes, k, held->first[k]);
        Predictive unused = {0}, f = {0};
        progress_part(whole, 2 * k, 2 * held->holdouts);
        if (has_band && own != first)
            status = refit(first, &b, true, false, held, &unused);
        progress_part(whole, 2 * k + 1, 2 * held->holdouts);
        if (!status.failed)
            status = refit(own, &b, has_band && own == first, has_band, held, &f);
        if (!status.failed)
            validation_add(held, train, STYLE_ROUGH, 1, k, f.mean);
        predictive_free(&unused);
        predictive_free(&f);
        backtest_free(&b);
    }
    return status;
}
