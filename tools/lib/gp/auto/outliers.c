#include "gp/auto/outliers.h"

#include "base/memory.h"
#include "gp/auto/extrapolation.h"
#include "gp/auto/local_trend.h"
#include "gp/auto/search.h"

enum {
    PILOT_ROWS = 250, // a pilot has at least this many ordinary rows, if there are as many
    ROWS_A_SUSPECT = 5,
    BATCH_ROWS = 400,
    PILOT_STEPS = 40,
    SCREENING_STEPS = 10,
    FEWEST_TO_SCREEN = 20, // rows
    SCREENED_AT_ONCE = 16384,
};

static const double OUTLIER_SHARE = 0.01; // of the rows may be outliers, and two more
// A residual is suspicious at this many times the largest but for a few, and surprising at that
// many times the largest ordinary one.
static const double SUSPICIOUS = 5, SURPRISING = 2;
// Where there is no noise, a lesser error than this, in sds of the target, may be the pilot's own.
static const double SLIGHT = 0.5;
static const double TREND_SDS = 3;   // by which a row past the others may miss their trend
static const double EXPLAINED = 0.5; // the share of a surprise that the other rows must predict

static size_t most_outliers(size_t n) {
    return 2 + (size_t)(OUTLIER_SHARE * (double)n);
}

static size_t count_marks(const bool *marks, size_t n) {
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        count += marks[i];
    return count;
}

// Adds some marks to the suspects, unless they are too many to be errors.
static void suspect_if_few(const bool *marks, size_t n, bool *is_suspect) {
    const bool is_rare = count_marks(marks, n) <= most_outliers(n);
    for (size_t i = 0; is_rare && i < n; i++)
        is_suspect[i] |= marks[i];
}

static void suspect_strays(const Data *data, bool *is_suspect) {
    Range *ranges = cores_new(data);
    bool *in_feature = NEW(bool, data->n), *in_any = NEW(bool, data->n);
    for (size_t d = 0; d < data->p; d++) {
        for (size_t i = 0; i < data->n; i++)
            in_feature[i] = !range_holds(ranges + d, data->x[i * data->p + d]);
        suspect_if_few(in_feature, data->n, in_any);
    }
    suspect_if_few(in_any, data->n, is_suspect);
    FREE(in_any);
    FREE(in_feature);
    FREE(ranges);
}

// Keeps only the marks of those rows whose targets are outliers among the marked ones.
static void keep_outlying_targets(const Data *data, bool *marks) {
    double *y = NEW(double, data->n);
    size_t count = 0;
    for (size_t i = 0; i < data->n; i++)
        if (marks[i])
            y[count++] = data->y[i];
    const RobustStats robust = robust_stats_of(y, count, 1);
    for (size_t i = 0; i < data->n; i++)
        marks[i] = marks[i] && !is_inlier(&robust, data->y[i]);
    FREE(y);
}

// Where many targets are outlying, the suspects are those that are outliers even among them.
static void suspect_outlying_targets(const Data *data, bool *is_suspect) {
    bool *is_outlying = NEW(bool, data->n);
    for (size_t i = 0; i < data->n; i++)
        is_outlying[i] = true;
    do
        keep_outlying_targets(data, is_outlying);
    while (count_marks(is_outlying, data->n) > most_outliers(data->n));
    suspect_if_few(is_outlying, data->n, is_suspect);
    FREE(is_outlying);
}

// The pilot is a quick GP on some of the rows, taken as independent and of equal weight.
typedef struct {
    TrainRows train;
    Member member;
    double *residual; // each row's, from all the others; NULL if the fit failed
} Pilot;

static void pilot_fit(Pilot *pilot, const Data *data, const size_t *rows, size_t count,
                      const double *y, size_t steps, size_t seed) {
    Data own = {.n = count,
                .p = data->p,
                .x = gather(data->x, data->p, rows, count),
                .y = gather(y, 1, rows, count),
                .weight = filled(count, 1),
                .source = data->source,
                .levels = data->levels};
    *pilot = (Pilot){.train = {.weight = filled(count, 1), .recurs = NEW(bool, count)}};
    TrainRows *train = &pilot->train;
    train_rows_prepare(train, &own);
    const RowList all = {.count = count, .rows = first_numbers(count)};
    const DescentPlan plan = {.style = STYLE_ROUGH,
                              .looseness = 1,
                              .steps = steps,
                              .batch_rows = BATCH_ROWS,
                              .seed = seed};
    pilot->member.prior = learn_auto_prior(train, all, plan);
    Predictive left_out = {0};
    if (!member_fit(&pilot->member, train, all, (PosteriorSizes){0}, all, &left_out).failed) {
        pilot->residual = NEW(double, count);
        for (size_t i = 0; i < count; i++)
            pilot->residual[i] = train->unit * (train->y[i] - left_out.mean[i]);
        predictive_free(&left_out);
    }
    FREE(all.rows);
    data_free(&own);
}

// The variance is that of the trend alone.
static Projection pilot_predict(const Pilot *pilot, const double *x) {
    const TrainRows *train = &pilot->train;
    double *places = edge_places(train, x, 1);
    Predictive f = member_predict(&pilot->member, &train->knots, places, 1, NEED_MEANS);
    f.variance = extrapolate(&pilot->member, train, x, 1, f.mean);
    FREE(places);
    const Projection projection = {.mean = *train->base + train->unit * *f.mean,
                                   .variance = square(train->unit) * *f.variance};
    predictive_free(&f);
    return projection;
}

static void pilot_free(Pilot *pilot) {
    FREE(pilot->residual);
    member_free(&pilot->member);
    train_rows_free(&pilot->train);
}

// The size of each listed row's residual. The pilot's own rows come first.
static double *residual_sizes(const Pilot *pilot, const Data *data, const size_t *rows,
                              size_t count) {
    const TrainRows *train = &pilot->train;
    double *size = NEW(double, count);
    for (size_t i = 0; i < train->n; i++)
        size[i] = fabs(pilot->residual[i]);
    for (size_t first = train->n; first < count; first += SCREENED_AT_ONCE) {
        const size_t batch = min_size(SCREENED_AT_ONCE, count - first);
        double *x = gather(data->x, data->p, rows + first, batch);
        double *mean = member_rough_means(&pilot->member, &train->knots, x, batch);
        for (size_t i = 0; i < batch; i++)
            size[first + i] = fabs(data->y[rows[first + i]] - *train->base - train->unit * mean[i]);
        FREE(mean);
        FREE(x);
    }
    return size;
}

// On a trend, a target can be wild for its place and yet lie among the others.
static void suspect_large_residuals(const Data *data, size_t seed, bool *is_suspect) {
    size_t *rows = NEW(size_t, data->n), count = 0;
    for (size_t i = 0; i < data->n; i++)
        if (!is_suspect[i])
            rows[count++] = i;
    Pilot pilot = {0};
    if (count >= FEWEST_TO_SCREEN)
        pilot_fit(&pilot, data, rows, min_size(count, PILOT_ROWS), data->y, SCREENING_STEPS, seed);
    if (pilot.residual) {
        double *size = residual_sizes(&pilot, data, rows, count),
               *sorted = sorted_copy(size, count);
        const double limit = SUSPICIOUS * sorted[count - 1 - most_outliers(count)];
        for (size_t i = 0; i < count; i++)
            is_suspect[rows[i]] = size[i] > limit;
        FREE(sorted);
        FREE(size);
    }
    pilot_free(&pilot);
    FREE(rows);
}

// `rows` lists some ordinary rows, and after them the suspects that have not been accepted yet.
typedef struct {
    size_t ordinary, suspects, *rows;
    double *expected;   // for each row of the data, if it is a suspect
    bool *is_explained; // likewise: whether its features set it apart with others
    double limit;       // the largest ordinary residual
    Range *ranges;      // of all the ordinary rows
} Suspects;

static Suspects suspects_new(const Data *data, const bool *is_suspect) {
    const size_t n = data->n;
    Suspects q = {.rows = NEW(size_t, n), .expected = NEW(double, n), .is_explained = NEW(bool, n)};
    const size_t wanted = max_size(PILOT_ROWS, ROWS_A_SUSPECT * count_marks(is_suspect, n));
    for (size_t i = 0; i < n; i++)
        if (!is_suspect[i])
            q.rows[q.ordinary++] = i;
    double *x = gather(data->x, data->p, q.rows, q.ordinary);
    q.ranges = ranges_new(x, q.ordinary, data->p, data->levels);
    FREE(x);
    q.ordinary = min_size(q.ordinary, wanted);
    for (size_t i = 0; i < n; i++)
        if (is_suspect[i])
            q.rows[q.ordinary + q.suspects++] = i;
    return q;
}

// Whether a row is so far out that the trend's band would hold any target.
static bool is_wild(const double *x, const Range *ranges, size_t p) {
    for (size_t d = 0; d < p; d++)
        if (fmax(x[d] - ranges[d].high.at, ranges[d].low.at - x[d]) >
            DOUBTFUL_WIDTHS * range_width(ranges + d))
            return true;
    return false;
}

// Returns whether any feature was outside its range.
static bool clip_to_ranges(double *x, const Range *ranges, size_t p) {
    bool was_outside = false;
    for (size_t d = 0; d < p; d++)
        if (!range_holds(ranges + d, x[d])) {
            x[d] = x[d] < ranges[d].low.at ? ranges[d].low.at : ranges[d].high.at;
            was_outside = true;
        }
    return was_outside;
}

// Counts the features in which a row lies well past the ordinary ones, and yet not absurdly far.
static size_t count_extremes(const double *x, const Range *ranges, size_t p) {
    size_t count = 0;
    for (size_t d = 0; d < p; d++) {
        const Range *range = ranges + d;
        const bool is_past =
            x[d] > range->high.at + range->high.margin || x[d] < range->low.at - range->low.margin;
        count += is_past && !is_wild(x + d, range, 1);
    }
    return count;
}

// A typing error is in one cell. A row that is extreme in several features is a real one of a rare
// kind, and all that the fit will know of that kind.
static void accept_unusual_rows(Suspects *q, const Data *data, const bool *has_outlying_target) {
    size_t *suspects = q->rows + q->ordinary, left = 0;
    for (size_t k = 0; k < q->suspects; k++) {
        const size_t row = suspects[k];
        if (has_outlying_target[row] ||
            count_extremes(data->x + row * data->p, q->ranges, data->p) < 2)
            suspects[left++] = row;
    }
    q->suspects = left;
}

static void accept_predictable_rows(Suspects *q, const Data *data, size_t seed) {
    Pilot pilot;
    pilot_fit(&pilot, data, q->rows, q->ordinary, data->y, PILOT_STEPS, seed);
    for (size_t i = 0; pilot.residual && i < q->ordinary; i++)
        q->limit = fmax(q->limit, fabs(pilot.residual[i]));
    size_t *suspects = q->rows + q->ordinary, left = 0;
    for (size_t k = 0; pilot.residual && k < q->suspects; k++) {
        const size_t row = suspects[k];
        double *x = gather(data->x, data->p, &row, 1);
        const Projection there = pilot_predict(&pilot, x);
        const double allowed =
            SURPRISING * q->limit +
            (is_wild(x, q->ranges, data->p) ? 0 : TREND_SDS * sqrt(there.variance));
        clip_to_ranges(x, q->ranges, data->p);
        q->expected[row] = pilot_predict(&pilot, x).mean;
        if (fabs(data->y[row] - there.mean) > fmax(allowed, SLIGHT * pilot.train.unit))
            suspects[left++] = row;
        FREE(x);
    }
    q->suspects = left;
    pilot_free(&pilot);
}

// The pilot's target is the sign of each surprise, so that the largest does not hide the others. A
// target that is far even among the explained ones is expected at their mean.
static void accept_explained_rows(Suspects *q, const Data *data, size_t seed) {
    size_t *suspects = q->rows + q->ordinary, left = 0, explained = 0;
    double *sign = NEW(double, data->n), *y = NEW(double, q->suspects);
    bool *is_explained = q->is_explained;
    for (size_t k = 0; k < q->suspects; k++)
        sign[suspects[k]] = copysign(1, data->y[suspects[k]] - q->expected[suspects[k]]);
    Pilot pilot;
    pilot_fit(&pilot, data, q->rows, q->ordinary + q->suspects, sign, PILOT_STEPS, seed);
    for (size_t k = 0; pilot.residual && k < q->suspects; k++) {
        is_explained[suspects[k]] =
            1 - sign[suspects[k]] * pilot.residual[q->ordinary + k] > EXPLAINED;
        if (is_explained[suspects[k]])
            y[explained++] = data->y[suspects[k]];
    }
    const RobustStats robust = robust_stats_of(y, explained, 1);
    for (size_t k = 0; k < q->suspects; k++) {
        if (is_explained[suspects[k]])
            q->expected[suspects[k]] = robust.inliers.mean;
        if (!is_explained[suspects[k]] || !is_inlier(&robust, data->y[suspects[k]]))
            suspects[left++] = suspects[k];
    }
    q->suspects = left;
    pilot_free(&pilot);
    FREE(y);
    FREE(sign);
}

// Where a feature strays, that is the likely error, and the target tells nothing of its place.
static void winsorise(Data *data, size_t row, const Suspects *q) {
    const bool has_stray_feature =
        !q->is_explained[row] && clip_to_ranges(data->x + row * data->p, q->ranges, data->p);
    const double expected = q->expected[row];
    data->y[row] = expected + copysign(has_stray_feature ? 0 : q->limit, data->y[row] - expected);
}

size_t winsorise_outliers(Data *data, size_t seed) {
    bool *is_suspect = NEW(bool, data->n);
    suspect_outlying_targets(data, is_suspect);
    bool *has_outlying_target = COPY(bool, is_suspect, data->n);
    suspect_strays(data, is_suspect);
    suspect_large_residuals(data, seed, is_suspect);
    Suspects q = suspects_new(data, is_suspect);
    accept_unusual_rows(&q, data, has_outlying_target);
    FREE(has_outlying_target);
    if (q.suspects > 0)
        accept_predictable_rows(&q, data, seed);
    if (q.suspects > 1)
        accept_explained_rows(&q, data, seed);
    for (size_t k = q.ordinary; k < q.ordinary + q.suspects; k++)
        winsorise(data, q.rows[k], &q);
    FREE(q.is_explained);
    FREE(q.expected);
    FREE(q.rows);
    FREE(is_suspect);
    FREE(q.ranges);
    return q.suspects;
}
