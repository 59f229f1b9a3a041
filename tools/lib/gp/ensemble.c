#include "gp/ensemble.h"

#include "base/memory.h"
#include "gp/band.h"
#include "gp/descent.h"
#include "gp/link.h"
#include "numeric/array.h"

#include <omp.h>

enum {
    FOLDS = 5,            // member k searches without every fifth row, from row k on
    MOST_HELD_OUT = 4000, // of those rows, for calibration
    LARGEST_SIZE = 10000, // of anything in a saved plan
};

static const double SEARCH_SHARE = 0.6; // of the progress bar

typedef struct {
    size_t most_rows, members, steps;
    VecchiaSizes sizes;
} Plan;

// Few rows gain most from averaging, and many from a longer search.
static const Plan *plan_for(size_t rows) {
    static const Plan PLANS[] = {{.most_rows = 2500, .members = 4, .steps = 50},
                                 {.most_rows = 5000, .members = 2, .steps = 100},
                                 {SIZE_MAX, .members = 2, .steps = 120,
                                  .sizes = {.basis = 400, .earlier = 15, .neighbors = 47}}};
    const Plan *plan = PLANS;
    while (rows > plan->most_rows)
        plan++;
    return plan;
}

// The sample's rows are in a random order already.
static Folds folds_in_turn(size_t n) {
    const Folds folds = {.count = FOLDS, .of_row = NEW(size_t, n)};
    for (size_t i = 0; i < n; i++)
        folds.of_row[i] = i % FOLDS;
    return folds;
}

static void learn_priors(Ensemble *e, const Folds *folds, const size_t *source, size_t steps,
                         size_t seed) {
    const Sample *s = &e->sample;
    const Stretch whole = progress_stretch();
#pragma omp parallel for schedule(static, 1)
    for (size_t k = 0; k < e->count; k++) {
        const size_t threads = (size_t)omp_get_num_threads();
        progress_part(whole, k / threads, (e->count + threads - 1) / threads);
        size_t count = 0, *pool = fold_rows(folds, s->n, k, false, &count);
        Family family = family_new(s, source, pool, count);
        e->members[k].prior = descend(&family, s, pool, count, steps, seed + k + 1);
        family_free(&family);
        free(pool);
    }
}

// Rows that a member's search did not see, and what that member says of each from all the others.
typedef struct {
    size_t count, *rows;
    double *means;
} HeldOut;

static void hold_out(const Ensemble *e, const Folds *folds, size_t k, HeldOut *held) {
    const Sample *s = &e->sample;
    size_t count = 0, *rows = fold_rows(folds, s->n, k, true, &count);
    count = min_size(count, MOST_HELD_OUT);
    Forecast forecast = member_leave_out(&e->members[k], s, rows, count);
    add_multiple(held->means + held->count * s->outputs, 1, forecast.mean, count * s->outputs);
    for (size_t i = 0; i < count; i++)
        held->rows[held->count++] = rows[i];
    forecast_free(&forecast);
    free(rows);
}

// The search fixes the covariance only up to a factor. This one puts 95% of new rows inside the
// band.
static double amplitude_for(const Ensemble *e, const HeldOut *held) {
    const Sample *s = &e->sample;
    Forecast first = member_leave_out(e->members, s, held->rows, held->count);
    double *z = NEW(double, held->count);
    for (size_t i = 0; i < held->count; i++)
        z[i] = fabs(s->y[held->rows[i]] - held->means[i]) /
               sqrt(first.variance[i] + e->members->prior.noise);
    const double amplitude = s->unit * band_reach(z, held->count) / NORMAL_95;
    forecast_free(&first);
    free(z);
    return amplitude;
}

static double *link_for(const Sample *s, const HeldOut *held) {
    double *theta = NEW(double, link_size(s->classes));
    double *weight = gather(s->weight, 1, held->rows, held->count);
    size_t *labels = gather_counts(s->labels, held->rows, held->count);
    link_fit((Link){s->classes, .base = s->base}, held->means, labels, weight, held->count, theta);
    free(labels);
    free(weight);
    return theta;
}

static Status condition_and_calibrate(Ensemble *e, const Folds *folds, bool keeps_spread) {
    const Sample *s = &e->sample;
    const size_t most = min_size(s->n, e->count * MOST_HELD_OUT);
    HeldOut held = {.rows = NEW(size_t, most), .means = NEW(double, most * s->outputs)};
    const Stretch whole = progress_stretch();
    Status status = SUCCESS;
    for (size_t k = 0; k < e->count; k++) {
        progress_part(whole, 2 * k, 2 * e->count + 1);
        status = member_condition(&e->members[k], s, e->sizes, true);
        if (status.failed)
            break;
        progress_part(whole, 2 * k + 1, 2 * e->count + 1);
        hold_out(e, folds, k, &held);
        if (k > 0)
            member_drop_variance(&e->members[k]);
    }
    progress_part(whole, 2 * e->count, 2 * e->count + 1);
    if (!status.failed && s->classes)
        e->link = link_for(s, &held);
    else if (!status.failed)
        e->amplitude = amplitude_for(e, &held);
    if (!keeps_spread)
        member_drop_variance(e->members);
    free(held.rows);
    free(held.means);
    return status;
}

// Each member has the rows warped, and then their basis and index, or else its factor.
static void require_memory(const Ensemble *e) {
    const size_t n = e->sample.n, p = e->sample.knots.p;
    const size_t each = 2 * p + e->sizes.basis, shared = e->sizes.neighbors ? 2 * p : 2 * n;
    memory_require(bytes_for(n, e->count * each + shared), "the GP", USE_FEWER_ROWS);
}

Status ensemble_fit(const Data *data, size_t seed, bool keeps_spread, Ensemble *e) {
    e->sample = sample_new(data, seed);
    if (e->sample.n < FOLDS)
        return failure(NO_REMEDY,
                       "learning a kernel takes %d different train rows, and there are %zu", FOLDS,
                       e->sample.n);
    const Plan *plan = plan_for(e->sample.n);
    e->sizes = plan->sizes;
    e->count = plan->members;
    e->members = NEW(Member, e->count);
    require_memory(e);
    const Folds folds = folds_in_turn(e->sample.n);
    const Stretch whole = progress_stretch();
    progress_narrow(whole, 0, SEARCH_SHARE);
    learn_priors(e, &folds, data->source, plan->steps, seed);
    progress_narrow(whole, SEARCH_SHARE, 1);
    const Status status = condition_and_calibrate(e, &folds, keeps_spread);
    free(folds.of_row);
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
        auto_prior_store(file, &e->members[k].prior, &e->sample.knots);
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
    free(e->members);
    free(e->link);
    sample_free(&e->sample);
}

// The members' mean, and the first one's variance.
static Forecast forecast_of(const Ensemble *e, const double *x, size_t rows, bool wants_variance) {
    const Sample *s = &e->sample;
    double *places = knots_places(&s->knots, x, rows);
    const Stretch whole = progress_stretch();
    progress_part(whole, 0, e->count);
    const Forecast all = member_predict(e->members, s, places, rows, wants_variance);
    for (size_t k = 1; k < e->count; k++) {
        progress_part(whole, k, e->count);
        Forecast own = member_predict(&e->members[k], s, places, rows, false);
        add_multiple(all.mean, 1, own.mean, rows * s->outputs);
        forecast_free(&own);
    }
    progress_narrow(whole, 0, 1);
    scale_by(all.mean, 1 / (double)e->count, rows * s->outputs);
    free(places);
    return all;
}

Values ensemble_values(const Ensemble *e, const double *x, size_t rows, Spread spread) {
    Forecast forecast = forecast_of(e, x, rows, spread != SPREAD_NONE);
    const double noise = spread == SPREAD_OF_OBSERVATION ? e->members->prior.noise : 0;
    const Values values = {NEW(double, rows), spread == SPREAD_NONE ? NULL : NEW(double, rows)};
    for (size_t i = 0; i < rows; i++) {
        values.mean[i] = *e->sample.base + e->sample.unit * forecast.mean[i];
        if (values.sd)
            values.sd[i] = e->amplitude * sqrt(forecast.variance[i] + noise);
    }
    forecast_free(&forecast);
    return values;
}

double *ensemble_scores(const Ensemble *e, const double *x, size_t rows) {
    const Sample *s = &e->sample;
    const Link link = {s->classes, s->base, e->link};
    Forecast forecast = forecast_of(e, x, rows, false);
    double *scores = NEW(double, rows * s->classes);
    for (size_t i = 0; i < rows; i++)
        link_scores(&link, forecast.mean + i * s->outputs, scores + i * s->classes);
    forecast_free(&forecast);
    return scores;
}
