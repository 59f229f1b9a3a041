#include "gp/auto/ensemble.h"

#include "base/memory.h"
#include "gp/auto/calibration.h"
#include "gp/auto/extrapolation.h"
#include "gp/auto/holdout.h"
#include "gp/auto/link.h"
#include "gp/auto/outliers.h"
#include "gp/auto/search.h"
#include "numeric/array.h"

#include <omp.h>

enum { LARGEST_SIZE = 10000 }; // of anything in a saved plan

static const double SEARCH_SHARE = 0.6; // of the progress bar

typedef struct {
    size_t members, steps;
    VecchiaSizes sizes;
} Plan;

// Few rows gain most from averaging, and many from a longer search.
static Plan plan_for(size_t rows) {
    if (rows <= 2500)
        return (Plan){.members = 4, .steps = 50};
    if (rows <= LARGEST_EXACT)
        return (Plan){.members = 2, .steps = 100};
    return (Plan){.members = 2, .steps = 120, .sizes = USUAL_SIZES};
}

static void learn_priors(Ensemble *e, const size_t *source, size_t steps, size_t seed) {
    const Sample *s = &e->sample;
    const Stretch whole = progress_stretch();
#pragma omp parallel for schedule(static, 1)
    for (size_t k = 0; k < e->count; k++) {
        const size_t threads = (size_t)omp_get_num_threads();
        progress_part(whole, k / threads, (e->count + threads - 1) / threads);
        Trial trial = trial_new(s, k);
        const RowList pool = trial.searched;
        Family family = family_new(s, source, pool.rows, pool.count);
        e->members[k].prior = descend(&family, s, pool.rows, pool.count, steps, seed + k + 1);
        family_free(&family);
        trial_free(&trial);
    }
}

// Only the first member keeps its variance. `left_out` is optional.
static Status condition(Ensemble *e, Evidence *left_out) {
    const Stretch whole = progress_stretch();
    for (size_t k = 0; k < e->count; k++) {
        Member *member = &e->members[k];
        progress_part(whole, 2 * k, 2 * e->count);
        const Status status = member_condition(member, &e->sample, e->sizes, left_out || k == 0);
        if (status.failed)
            return status;
        progress_part(whole, 2 * k + 1, 2 * e->count);
        if (left_out)
            leave_rows_out(member, &e->sample, k, left_out);
        if (k > 0)
            member_drop_variance(member);
    }
    return SUCCESS;
}

// In time the band takes both kinds of evidence. The trend's variance alone may cover the backtest,
// but a later row is no easier to predict than one amid the others.
static Status condition_and_calibrate(Ensemble *e, size_t train_rows) {
    const Sample *s = &e->sample;
    const bool backtests = s->group || s->period;
    const bool leaves_rows_out = !backtests || (s->period && !s->classes);
    const double backtest_share = backtests ? 0.5 : 0, last_share = 0.1; // of the progress bar
    const Stretch whole = progress_stretch();
    Evidence tested = {0}, left_out = {0};
    progress_narrow(whole, 0, backtest_share);
    Status status = backtests ? backtest(e->members, e->count, s, e->sizes, &tested) : SUCCESS;
    progress_narrow(whole, backtest_share, 1 - last_share);
    if (!status.failed)
        status = condition(e, leaves_rows_out ? &left_out : NULL);
    progress_narrow(whole, 1 - last_share, 1);
    if (!status.failed && s->classes)
        e->link = link_for(e->members, s, backtests ? &tested : &left_out, train_rows);
    else if (!status.failed)
        e->amplitude =
            fmax(backtests ? amplitude_for(e->members, s, &tested, train_rows) : 0,
                 leaves_rows_out ? amplitude_for(e->members, s, &left_out, train_rows) : 0);
    evidence_free(&tested);
    evidence_free(&left_out);
    return status;
}

// Each member has the rows warped, and then their basis and index, or else its factor.
static void require_memory(const Ensemble *e) {
    const size_t n = e->sample.n, p = e->sample.knots.p;
    const size_t each = 2 * p + e->sizes.basis, shared = e->sizes.neighbors ? 2 * p : 2 * n;
    memory_require(bytes_for(n, e->count * each + shared), "the GP", USE_FEWER_ROWS);
}

static Status take_sample(const Data *data, size_t seed, Ensemble *e) {
    Merged merged = merge_copies(data, seed);
    const size_t n = merged.rows.n;
    if (n >= FOLDS) {
        e->outliers = data->classes ? 0 : winsorise_outliers(&merged.rows, seed);
        e->sample = sample_new(&merged);
    }
    merged_free(&merged);
    if (n < FOLDS)
        return failure(NO_REMEDY,
                       "learning a kernel takes %d different train rows, and there are %zu", FOLDS,
                       n);
    return SUCCESS;
}

Status ensemble_fit(const Data *data, size_t seed, bool keeps_spread, Ensemble *e) {
    const Stretch whole = progress_stretch();
    progress_narrow(whole, 0, 0);
    Status status = take_sample(data, seed, e);
    if (status.failed)
        return status;
    const Plan plan = plan_for(e->sample.n);
    e->sizes = plan.sizes;
    e->count = plan.members;
    e->members = NEW(Member, e->count);
    require_memory(e);
    progress_narrow(whole, 0, SEARCH_SHARE);
    learn_priors(e, data->source, plan.steps, seed);
    progress_narrow(whole, SEARCH_SHARE, 1);
    status = condition_and_calibrate(e, data->n);
    if (!keeps_spread)
        member_drop_variance(e->members);
    return status;
}

static void store_size(Archive *file, const char *name, size_t *size) {
    store_count(file, name, size);
    archive_check(file, *size <= LARGEST_SIZE, name);
}

void ensemble_store(Archive *file, Ensemble *e, size_t p, size_t classes) {
    store_size(file, "neighbors", &e->sizes.neighbors);
    if (e->sizes.neighbors) {
        store_size(file, "earlier", &e->sizes.earlier);
        store_size(file, "basis", &e->sizes.basis);
        archive_check(file, e->sizes.earlier > 0 && e->sizes.basis > 0, "basis");
    }
    sample_store(file, &e->sample, p, classes);
    store_size(file, "members", &e->count);
    archive_check(file, e->count > 0, "members");
    if (file->is_loading)
        e->members = NEW(Member, e->count);
    for (size_t k = 0; k < e->count; k++)
        auto_prior_store(file, &e->members[k].prior, &e->sample.knots, e->sample.group != NULL);
    if (classes)
        store_numbers(file, "link", &e->link, 1, link_size(classes));
    else
        store_number(file, "amplitude", &e->amplitude);
}

Status ensemble_restore(Ensemble *e, bool keeps_spread) {
    require_memory(e);
    const Stretch whole = progress_stretch();
    Status status = SUCCESS;
    for (size_t k = 0; k < e->count && !status.failed; k++) {
        progress_part(whole, k, e->count);
        status = member_condition(&e->members[k], &e->sample, e->sizes, keeps_spread && k == 0);
    }
    progress_narrow(whole, 0, 1);
    return status;
}

void ensemble_free(Ensemble *e) {
    for (size_t k = 0; k < e->count; k++)
        member_free(&e->members[k]);
    FREE(e->members);
    FREE(e->link);
    sample_free(&e->sample);
}

// The members' mean, and the first one's variance. Trends get the progress bar's last part.
static Forecast forecast_of(const Ensemble *e, const double *places, size_t rows,
                            bool wants_variance) {
    const Sample *s = &e->sample;
    const Stretch whole = progress_stretch();
    const size_t parts = e->count + (s->ranges != NULL);
    progress_part(whole, 0, parts);
    const Forecast all = member_predict(e->members, s, places, rows, wants_variance);
    for (size_t k = 1; k < e->count; k++) {
        progress_part(whole, k, parts);
        Forecast own = member_predict(&e->members[k], s, places, rows, false);
        add_multiple(all.mean, 1, own.mean, rows * s->outputs);
        forecast_free(&own);
    }
    progress_part(whole, parts - 1, parts);
    scale_by(all.mean, 1 / (double)e->count, rows * s->outputs);
    return all;
}

Values ensemble_values(const Ensemble *e, const double *x, size_t rows, Spread spread) {
    const Sample *s = &e->sample;
    const Stretch whole = progress_stretch();
    double *places = anchor_places(s, x, rows);
    Forecast forecast = forecast_of(e, places, rows, spread != SPREAD_NONE);
    double *trend_variance = extrapolate(e->members, s, x, rows, forecast.mean);
    progress_narrow(whole, 0, 1);
    const double noise = spread == SPREAD_OF_OBSERVATION ? auto_prior_noise(&e->members->prior) : 0;
    const Values values = {NEW(double, rows), spread == SPREAD_NONE ? NULL : NEW(double, rows)};
    for (size_t i = 0; i < rows; i++) {
        values.mean[i] = *s->base + s->unit * forecast.mean[i];
        if (values.sd)
            values.sd[i] = hypot(e->amplitude * sqrt(forecast.variance[i] + noise),
                                 s->unit * sqrt(trend_variance[i]));
    }
    forecast_free(&forecast);
    FREE(trend_variance);
    FREE(places);
    return values;
}

double *ensemble_scores(const Ensemble *e, const double *x, size_t rows) {
    const Sample *s = &e->sample;
    const Link link = {s->classes, s->base, e->link};
    const Stretch whole = progress_stretch();
    double *places = knots_places(&s->knots, x, rows);
    Forecast forecast = forecast_of(e, places, rows, false);
    progress_narrow(whole, 0, 1);
    FREE(places);
    double *scores = NEW(double, rows * s->classes);
    for (size_t i = 0; i < rows; i++)
        link_scores(&link, forecast.mean + i * s->outputs, scores + i * s->classes);
    forecast_free(&forecast);
    return scores;
}
