#include "gp/auto/ensemble.h"

#include "base/jobs.h"
#include "gp/auto/calibration.h"
#include "gp/auto/extrapolation.h"
#include "gp/auto/holdout.h"
#include "gp/auto/link.h"
#include "gp/auto/merging.h"
#include "gp/auto/outliers.h"
#include "gp/auto/search.h"
#include "numeric/array.h"

enum { LARGEST_SIZE = 10000 }; // of a saved count of members, neighbours or inducing points

static const double SEARCH_SHARE = 0.6; // of the progress bar

// Few rows gain most from averaging members, and many from a longer search.
static size_t members_for(size_t rows) {
    return rows <= LARGEST_EXACT / 2 ? 4 : 2;
}

static size_t steps_for(size_t rows) {
    return rows <= LARGEST_EXACT / 2 ? 50 : rows <= LARGEST_EXACT ? 100 : 120;
}

// Each member searches with its own seed and held-out rows. All are kept, so none is compared.
typedef struct {
    Ensemble *ensemble;
    const size_t *source;
    size_t seed;
} MemberSearch;

static void learn_member(void *context, size_t k) {
    const MemberSearch *s = context;
    const TrainRows *train = &s->ensemble->train;
    Holdout holdout = holdout_new(train, k);
    s->ensemble->members[k].prior =
        learn_auto_prior(train, s->source, holdout.searched, steps_for(train->n), s->seed + k + 1);
    holdout_free(&holdout);
}

// Conditions the members on all rows. Only the first keeps more than its means. `left_out` is
// optional, and gets each member's leave-one-out predictions of the rows that it was kept from.
static Status condition(Ensemble *e, GpNeed of_first, Validation *left_out) {
    const Stretch whole = progress_stretch();
    Status status = SUCCESS;
    for (size_t k = 0; k < e->count && !status.failed; k++) {
        Member *member = &e->members[k];
        const GpNeed kept = k == 0 ? of_first : NEED_MEANS;
        progress_part(whole, 2 * k, 2 * e->count);
        status =
            member_fit(member, &e->train, (RowList){0}, e->sizes, left_out ? NEED_LEAVE_OUT : kept);
        progress_part(whole, 2 * k + 1, 2 * e->count);
        if (left_out && !status.failed) {
            leave_rows_out(member, &e->train, k, left_out);
            status = posterior_fit(&member->posterior, kept);
        }
    }
    progress_narrow(whole, 0, 1);
    return status;
}

// In time the band takes the wider of the backtest and leave-one-out. The trend's variance alone
// may cover the backtest, but a later row is no easier to predict than one amid the others.
static Status condition_and_calibrate(Ensemble *e, size_t user_rows) {
    const TrainRows *train = &e->train;
    const bool backtests = train->group || train->period;
    const bool leaves_rows_out = !backtests || (train->period && !train->classes);
    const double backtest_share = backtests ? 0.5 : 0, last_share = 0.1; // of the progress bar
    const Stretch whole = progress_stretch();
    Validation tested = {0}, left_out = {0};
    progress_narrow(whole, 0, backtest_share);
    Status status = backtests ? backtest(e->members, e->count, train, &tested) : SUCCESS;
    progress_narrow(whole, backtest_share, 1 - last_share);
    if (!status.failed)
        status = condition(e, NEED_LEAVE_OUT, leaves_rows_out ? &left_out : NULL);
    progress_narrow(whole, 1 - last_share, 1);
    if (!status.failed && train->classes)
        e->link = calibrate_link(e->members, train, backtests ? &tested : &left_out, user_rows);
    else if (!status.failed)
        e->amplitude = fmax(
            backtests ? calibrate_amplitude(e->members, train, &tested, user_rows) : 0,
            leaves_rows_out ? calibrate_amplitude(e->members, train, &left_out, user_rows) : 0);
    validation_free(&tested);
    validation_free(&left_out);
    return status;
}

// Each member has the rows warped, and then their φ and their index, or else its factor.
static void require_memory(const Ensemble *e) {
    const size_t n = e->train.n, p = e->train.knots.p;
    const size_t each = 2 * p + e->sizes.inducing, shared = e->sizes.neighbors ? 2 * p : 2 * n;
    memory_require(bytes_for(n, e->count * each + shared), "the GP", USE_FEWER_ROWS);
}

static Status take_train_rows(const Data *data, size_t seed, Ensemble *e) {
    Data merged = merge_copies(data, seed, &e->train);
    const size_t n = merged.n;
    if (n >= FOLDS) {
        e->outliers = data->classes ? 0 : winsorise_outliers(&merged, seed);
        train_rows_prepare(&e->train, &merged);
    }
    data_free(&merged);
    if (n < FOLDS)
        return failure(NO_REMEDY,
                       "learning a kernel takes %d different train rows, and there are %zu", FOLDS,
                       n);
    return SUCCESS;
}

Status ensemble_fit(const Data *data, size_t seed, bool keeps_sd, Ensemble *e) {
    const Stretch whole = progress_stretch();
    progress_narrow(whole, 0, 0);
    Status status = take_train_rows(data, seed, e);
    if (status.failed)
        return status;
    e->sizes = sizes_for(e->train.n);
    e->count = members_for(e->train.n);
    e->members = NEW(Member, e->count);
    require_memory(e);
    progress_narrow(whole, 0, SEARCH_SHARE);
    MemberSearch search = {.ensemble = e, .source = data->source, .seed = seed};
    run_jobs(learn_member, &search, e->count, true);
    progress_narrow(whole, SEARCH_SHARE, 1);
    status = condition_and_calibrate(e, data->n);
    return status.failed || keeps_sd ? status : posterior_fit(&e->members->posterior, NEED_MEANS);
}

static void store_size(Archive *file, const char *name, size_t *size) {
    store_count(file, name, size);
    archive_check(file, *size <= LARGEST_SIZE, name);
}

void ensemble_store(Archive *file, Ensemble *e, size_t p, size_t classes) {
    store_size(file, "neighbors", &e->sizes.neighbors);
    if (e->sizes.neighbors) {
        store_size(file, "earlier", &e->sizes.conditioning);
        store_size(file, "basis", &e->sizes.inducing);
        archive_check(file, e->sizes.conditioning > 0 && e->sizes.inducing > 0, "basis");
    }
    train_rows_store(file, &e->train, p, classes);
    store_size(file, "members", &e->count);
    archive_check(file, e->count > 0, "members");
    if (file->is_loading)
        e->members = NEW(Member, e->count);
    for (size_t k = 0; k < e->count; k++)
        auto_prior_store(file, &e->members[k].prior, &e->train.knots, e->train.group != NULL);
    if (classes)
        store_numbers(file, "link", &e->link, 1, link_size(classes));
    else
        store_number(file, "amplitude", &e->amplitude);
}

// The first member gets the factor that it had after the fit, so that its sd has the same digits.
Status ensemble_restore(Ensemble *e, bool keeps_sd) {
    require_memory(e);
    return condition(e, keeps_sd ? NEED_LEAVE_OUT : NEED_MEANS, NULL);
}

void ensemble_free(Ensemble *e) {
    for (size_t k = 0; k < e->count; k++)
        member_free(&e->members[k]);
    FREE(e->members);
    FREE(e->link);
    train_rows_free(&e->train);
}

// Returns the members' mean, and the first one's variance. Trends get the progress bar's last part.
static Predictive average_members(const Ensemble *e, const double *x, size_t rows, GpNeed need) {
    const TrainRows *train = &e->train;
    const Stretch whole = progress_stretch();
    const size_t parts = e->count + (train->ranges != NULL);
    progress_part(whole, 0, parts);
    const Predictive all = predict_at_edge(e->members, train, x, rows, need);
    for (size_t k = 1; k < e->count; k++) {
        progress_part(whole, k, parts);
        Predictive own = predict_at_edge(&e->members[k], train, x, rows, NEED_MEANS);
        add_multiple(all.mean, 1, own.mean, rows * train->outputs);
        predictive_free(&own);
    }
    progress_part(whole, parts - 1, parts);
    scale_by(all.mean, 1 / (double)e->count, rows * train->outputs);
    return all;
}

Values ensemble_values(const Ensemble *e, const double *x, size_t rows, GpNeed need,
                       bool is_latent) {
    const TrainRows *train = &e->train;
    const Stretch whole = progress_stretch();
    const Predictive f = average_members(e, x, rows, need);
    double *trend_variance = extrapolate(e->members, train, x, rows, f.mean);
    progress_narrow(whole, 0, 1);
    const double noise = is_latent ? 0 : auto_prior_noise(&e->members->prior);
    const Values values = {.mean = f.mean, .sd = f.variance};
    for (size_t i = 0; i < rows; i++) {
        values.mean[i] = *train->base + train->unit * f.mean[i];
        if (values.sd)
            values.sd[i] = hypot(e->amplitude * sqrt(f.variance[i] + noise),
                                 train->unit * sqrt(trend_variance[i]));
    }
    FREE(trend_variance);
    return values;
}

double *ensemble_scores(const Ensemble *e, const double *x, size_t rows) {
    const TrainRows *train = &e->train;
    const Link link = {.classes = train->classes, .base = train->base, .theta = e->link};
    const Stretch whole = progress_stretch();
    Predictive predictive = average_members(e, x, rows, NEED_MEANS);
    progress_narrow(whole, 0, 1);
    double *scores = NEW(double, rows * train->classes);
    for (size_t i = 0; i < rows; i++)
        link_scores(&link, predictive.mean + i * train->outputs, scores + i * train->classes);
    predictive_free(&predictive);
    return scores;
}
