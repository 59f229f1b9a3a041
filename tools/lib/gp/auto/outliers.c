#include "gp/auto/outliers.h"

#include "base/memory.h"
#include "gp/auto/extrapolation.h"
#include "gp/auto/local_trend.h"
#include "gp/auto/search.h"

enum {
    PILOT_ROWS = 250, // ordinary ones, at least
    ROWS_A_SUSPECT = 5,
    PILOT_STEPS = 40,
    SCREENING_STEPS = 10,
    FEWEST_TO_SCREEN = 20, // rows
};

static const double ACCIDENTAL_SHARE = 0.01; // of the rows, besides two
static const double SURPRISING = 2;          // times the largest ordinary residual
static const double SUSPICIOUS = 5;          // times the largest residual but for a few
static const double TREND_SDS = 3;           // by which a row past the others may miss their trend
static const double EXPLAINED = 0.5;         // of a surprise, by the other rows

static size_t most_accidents(size_t n) {
    return 2 + (size_t)(ACCIDENTAL_SHARE * (double)n);
}

static bool are_few(size_t count, size_t n) {
    return count <= most_accidents(n);
}

static size_t count_marks(const bool *marks, size_t n) {
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        count += marks[i];
    return count;
}

// Adds some marks to the suspects, unless they are too many to be accidents.
static void suspect_if_few(const bool *marks, size_t n, bool *is_suspect) {
    const bool is_accident = are_few(count_marks(marks, n), n);
    for (size_t i = 0; is_accident && i < n; i++)
        is_suspect[i] |= marks[i];
}

static void suspect_strays(const Data *data, bool *is_suspect) {
    Range *ranges = cores_new(data->x, data->n, data->p);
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

// Marks the far targets among the rows that are marked already.
static void keep_far_targets(const Data *data, bool *marks) {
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

// Where many targets are far, it takes those that are far even from them.
static void suspect_far_targets(const Data *data, bool *is_suspect) {
    bool *is_far = NEW(bool, data->n);
    for (size_t i = 0; i < data->n; i++)
        is_far[i] = true;
    do
        keep_far_targets(data, is_far);
    while (!are_few(count_marks(is_far, data->n), data->n));
    suspect_if_few(is_far, data->n, is_suspect);
    FREE(is_far);
}

// A quick GP on some of the rows, taken as independent and of equal weight.
typedef struct {
    Sample sample;
    Member member;
    double *residual; // each row's, from all the others; NULL if the fit failed
} Pilot;

static void pilot_fit(Pilot *pilot, const Data *data, const size_t *rows, size_t count,
                      const double *y, size_t steps, size_t seed) {
    Merged own = {.rows = {.n = count,
                           .p = data->p,
                           .x = gather(data->x, data->p, rows, count),
                           .y = gather(y, 1, rows, count),
                           .weight = filled(count, 1)},
                  .full_weight = filled(count, 1),
                  .deviation = NEW(double, count),
                  .recurs = NEW(bool, count),
                  .repeats = NEW(Repeat, 0)};
    *pilot = (Pilot){.sample = sample_new(&own)};
    const Sample *s = &pilot->sample;
    size_t *all = first_numbers(count);
    Family family = family_new(s, data->source, all, count);
    pilot->member.prior = descend(&family, s, all, count, steps, seed);
    const VecchiaSizes sizes = count > LARGEST_EXACT ? USUAL_SIZES : (VecchiaSizes){0};
    if (!member_condition(&pilot->member, s, sizes, true).failed) {
        Forecast forecast = member_leave_out(&pilot->member, s, all, count);
        pilot->residual = NEW(double, count);
        for (size_t i = 0; i < count; i++)
            pilot->residual[i] = s->unit * (s->y[i] - forecast.mean[i]);
        forecast_free(&forecast);
    }
    family_free(&family);
    FREE(all);
    merged_free(&own);
}

// The variance is that of the trend alone.
static Projection pilot_predict(const Pilot *pilot, const double *x) {
    const Sample *s = &pilot->sample;
    double *places = anchor_places(s, x, 1);
    Forecast forecast = member_predict(&pilot->member, s, places, 1, false);
    forecast.variance = extrapolate(&pilot->member, s, x, 1, forecast.mean);
    const Projection projection = {*s->base + s->unit * *forecast.mean,
                                   square(s->unit) * *forecast.variance};
    forecast_free(&forecast);
    FREE(places);
    return projection;
}

static void pilot_free(Pilot *pilot) {
    FREE(pilot->residual);
    member_free(&pilot->member);
    sample_free(&pilot->sample);
}

// The size of each listed row's residual. The pilot's own rows come first.
static double *residual_sizes(const Pilot *pilot, const Data *data, const size_t *rows,
                              size_t count) {
    const Sample *s = &pilot->sample;
    double *size = NEW(double, count);
    for (size_t i = 0; i < s->n; i++)
        size[i] = fabs(pilot->residual[i]);
    for (size_t first = s->n; first < count; first += PILOT_ROWS) {
        const size_t batch = min_size(PILOT_ROWS, count - first);
        double *x = gather(data->x, data->p, rows + first, batch);
        double *places = knots_places(&s->knots, x, batch);
        double *mean = member_rough_means(&pilot->member, s, places, batch);
        for (size_t i = 0; i < batch; i++)
            size[first + i] = fabs(data->y[rows[first + i]] - *s->base - s->unit * mean[i]);
        FREE(mean);
        FREE(places);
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
        const double limit = SUSPICIOUS * sorted[count - 1 - most_accidents(count)];
        for (size_t i = 0; i < count; i++)
            is_suspect[rows[i]] = size[i] > limit;
        FREE(sorted);
        FREE(size);
    }
    pilot_free(&pilot);
    FREE(rows);
}

// Some ordinary rows, and after them the suspects that are left.
typedef struct {
    size_t ordinary, suspects, *rows;
    double *expected;   // for each row of the data, if it is a suspect
    bool *is_explained; // likewise: whether its features set it apart with others
    double reach;       // the largest ordinary residual
    Range *ranges;      // of all the ordinary rows
} Inquiry;

static Inquiry inquiry_new(const Data *data, const bool *is_suspect) {
    const size_t n = data->n;
    Inquiry q = {.rows = NEW(size_t, n), .expected = NEW(double, n), .is_explained = NEW(bool, n)};
    const size_t wanted = max_size(PILOT_ROWS, ROWS_A_SUSPECT * count_marks(is_suspect, n));
    for (size_t i = 0; i < n; i++)
        if (!is_suspect[i])
            q.rows[q.ordinary++] = i;
    double *x = gather(data->x, data->p, q.rows, q.ordinary);
    q.ranges = ranges_new(x, q.ordinary, data->p);
    FREE(x);
    q.ordinary = min_size(q.ordinary, wanted);
    for (size_t i = 0; i < n; i++)
        if (is_suspect[i])
            q.rows[q.ordinary + q.suspects++] = i;
    return q;
}

// So far out, the trend's band would hold any target.
static bool is_slip(const double *x, const Range *ranges, size_t p) {
    for (size_t d = 0; d < p; d++)
        if (fmax(x[d] - ranges[d].high.at, ranges[d].low.at - x[d]) >
            DOUBTFUL_WIDTHS * range_width(ranges + d))
            return true;
    return false;
}

// Returns whether any feature was outside its range.
static bool draw_in(double *x, const Range *ranges, size_t p) {
    bool was_outside = false;
    for (size_t d = 0; d < p; d++)
        if (!range_holds(ranges + d, x[d])) {
            x[d] = x[d] < ranges[d].low.at ? ranges[d].low.at : ranges[d].high.at;
            was_outside = true;
        }
    return was_outside;
}

// In how many features a row lies well past the ordinary ones, and yet not absurdly far.
static size_t count_extremes(const double *x, const Range *ranges, size_t p) {
    size_t count = 0;
    for (size_t d = 0; d < p; d++) {
        const Range *range = ranges + d;
        const bool is_past =
            x[d] > range->high.at + range->high.margin || x[d] < range->low.at - range->low.margin;
        count += is_past && !is_slip(x + d, range, 1);
    }
    return count;
}

// A slip is in one cell. A row that is extreme in several features is a real one of a rare kind,
// and all that the fit will know of that kind.
static void clear_the_unusual(Inquiry *q, const Data *data, const bool *has_far_target) {
    size_t *suspects = q->rows + q->ordinary, left = 0;
    for (size_t k = 0; k < q->suspects; k++) {
        const size_t row = suspects[k];
        if (has_far_target[row] || count_extremes(data->x + row * data->p, q->ranges, data->p) < 2)
            suspects[left++] = row;
    }
    q->suspects = left;
}

static void clear_the_predictable(Inquiry *q, const Data *data, size_t seed) {
    Pilot pilot;
    pilot_fit(&pilot, data, q->rows, q->ordinary, data->y, PILOT_STEPS, seed);
    for (size_t i = 0; pilot.residual && i < q->ordinary; i++)
        q->reach = fmax(q->reach, fabs(pilot.residual[i]));
    size_t *suspects = q->rows + q->ordinary, left = 0;
    for (size_t k = 0; pilot.residual && k < q->suspects; k++) {
        const size_t row = suspects[k];
        double *x = gather(data->x, data->p, &row, 1);
        const Projection there = pilot_predict(&pilot, x);
        const double allowed =
            SURPRISING * q->reach +
            (is_slip(x, q->ranges, data->p) ? 0 : TREND_SDS * sqrt(there.variance));
        draw_in(x, q->ranges, data->p);
        q->expected[row] = pilot_predict(&pilot, x).mean;
        if (fabs(data->y[row] - there.mean) > allowed)
            suspects[left++] = row;
        FREE(x);
    }
    q->suspects = left;
    pilot_free(&pilot);
}

// The pilot's target is the sign of each surprise, so that the largest does not hide the others. A
// target that is far even among the explained ones is expected at their mean.
static void clear_the_explained(Inquiry *q, const Data *data, size_t seed) {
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

// Where a feature strays, that is the likely slip, and the target tells nothing of its place.
static void move_in(Data *data, size_t row, const Inquiry *q) {
    const bool has_slipped =
        !q->is_explained[row] && draw_in(data->x + row * data->p, q->ranges, data->p);
    const double expected = q->expected[row];
    data->y[row] = expected + copysign(has_slipped ? 0 : q->reach, data->y[row] - expected);
}

size_t winsorise_outliers(Data *data, size_t seed) {
    bool *is_suspect = NEW(bool, data->n);
    suspect_far_targets(data, is_suspect);
    bool *has_far_target = COPY(bool, is_suspect, data->n);
    suspect_strays(data, is_suspect);
    suspect_large_residuals(data, seed, is_suspect);
    Inquiry q = inquiry_new(data, is_suspect);
    clear_the_unusual(&q, data, has_far_target);
    FREE(has_far_target);
    if (q.suspects > 0)
        clear_the_predictable(&q, data, seed);
    if (q.suspects > 1)
        clear_the_explained(&q, data, seed);
    for (size_t k = q.ordinary; k < q.ordinary + q.suspects; k++)
        move_in(data, q.rows[k], &q);
    FREE(q.is_explained);
    FREE(q.expected);
    FREE(q.rows);
    FREE(is_suspect);
    FREE(q.ranges);
    return q.suspects;
}
