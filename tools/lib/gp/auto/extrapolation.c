#include "gp/auto/extrapolation.h"

#include "base/memory.h"
#include "gp/auto/local_trend.h"
#include "numeric/array.h"

enum {
    READINGS = 20, // of the GP, across the range
    BATCH = 256,   // of rows
};

// In margins of the range: the warp alone serves up to the first, and the trend from the second.
static const double WARP_SERVES = 0.5, TREND_SERVES = 1.5;
// In widths of the range: a value may be a slip from the first on, and is one from the second.
static const double DOUBTFUL = DOUBTFUL_WIDTHS, WILD = 10;
// The least sd of a trend's rise, as a share of it. The train rows cannot show that it will last.
static const double LEAST_DOUBT = 0.05;
// Likewise from two values, which cannot tell a trend from a single step.
static const double DOUBT_OF_TWO = 0.5;

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static double share_between(double value, double from, double to) {
    return clamp((value - from) / (to - from), 0, 1);
}

// How a value lies past its range. All is 0 if it does not.
typedef struct {
    double edge;
    double last_reading; // the edge, or else before a break, within which the GP only guesses
    double excess;       // signed, in widths of the range
    double skip;         // likewise, from the last reading to the edge
    double weight;       // of the trend against the warp
    double least_doubt;
} Overshoot;

// Among stray train values, such as a code for "unknown", the GP has
// rows to go by.
static Overshoot overshoot_of(const Range *range, double value) {
    const Edge *edge = value > range->high.at ? &range->high : &range->low;
    const double past = value - clamp(value, range->low.at, range->high.at);
    if (past == 0 || range_width(range) <= 0 || fabs(past) > edge->gap / 2)
        return (Overshoot){0};
    return (Overshoot){
        .edge = edge->at,
        .skip = edge->skip / range_width(range),
        .last_reading = edge->at - copysign(edge->skip, past),
        .least_doubt = edge->margin < range_width(range) ? LEAST_DOUBT : DOUBT_OF_TWO,
        .excess = clamp(past / range_width(range), -WILD, WILD),
        .weight = share_between(fabs(past) / edge->margin, WARP_SERVES, TREND_SERVES)};
}

// A row that has left the ranges, with the greatest of its values' overshoots.
typedef struct {
    size_t row;
    double distance, skip, weight, least_doubt;
} Exit;

static Exit *exits_of(const Sample *s, const double *x, size_t rows, size_t *count) {
    const size_t p = s->knots.p;
    Exit *exits = NEW(Exit, rows);
    for (size_t i = 0; s->ranges && i < rows; i++) {
        Exit exit = {.row = i};
        for (size_t d = 0; d < p; d++) {
            const Overshoot o = overshoot_of(s->ranges + d, x[i * p + d]);
            exit.distance = fmax(exit.distance, fabs(o.excess));
            exit.weight = fmax(exit.weight, o.weight);
            exit.skip = fmax(exit.skip, o.skip);
            exit.least_doubt = fmax(exit.least_doubt, o.least_doubt);
        }
        if (exit.weight > 0)
            exits[(*count)++] = exit;
    }
    return exits;
}

// Writes the point on a row's line that is `back` widths before the last reading.
static void trace_back(const Sample *s, const double *x, Exit exit, double back, double *point) {
    const double *row = x + exit.row * s->knots.p;
    for (size_t d = 0; d < s->knots.p; d++) {
        const Overshoot o = overshoot_of(s->ranges + d, row[d]);
        point[d] = o.excess == 0 ? row[d]
                                 : o.last_reading -
                                       back * o.excess / exit.distance * range_width(s->ranges + d);
    }
}

static double at_edge(const Range *range, double value) {
    const Overshoot o = overshoot_of(range, value);
    return o.excess == 0 ? value : o.edge;
}

double *anchor_places(const Sample *s, const double *x, size_t rows) {
    const size_t p = s->knots.p;
    size_t count = 0;
    Exit *exits = exits_of(s, x, rows, &count);
    double *places = knots_places(&s->knots, x, rows), *point = NEW(double, p);
    for (const Exit *exit = exits; exit < exits + count; exit++) {
        for (size_t d = 0; d < p; d++)
            point[d] = at_edge(s->ranges + d, x[exit->row * p + d]);
        double *edge = knots_places(&s->knots, point, 1), *own = places + exit->row * p;
        for (size_t d = 0; d < p; d++)
            own[d] += exit->weight * (edge[d] - own[d]);
        FREE(edge);
    }
    FREE(point);
    FREE(exits);
    return places;
}

// They end at 0, the edge. Their steps are about 1, but uneven, so that no period is hidden.
static void set_times(double time[READINGS]) {
    const double golden = (sqrt(5) - 1) / 2;
    for (size_t k = 0; k < READINGS; k++) {
        const double back = (double)(READINGS - 1 - k);
        time[k] = -(back + fmod(back * back * golden, 1) / 2);
    }
}

static double *read_along(const Member *member, const Sample *s, const double *x, const Exit *exits,
                          size_t count, const double time[READINGS]) {
    const size_t p = s->knots.p, points = count * READINGS;
    double *lines = NEW(double, points *p);
    for (size_t k = 0; k < points; k++)
        trace_back(s, x, exits[k / READINGS], -time[k % READINGS] / READINGS, lines + k * p);
    double *places = knots_places(&s->knots, lines, points);
    double *readings = member_rough_means(member, s, places, points);
    FREE(places);
    FREE(lines);
    return readings;
}

// The GP falls short of a few rows beyond a break. The trend across the break makes up for that, as
// far as the two agree.
static double shortfall(Exit exit, const double time[READINGS], const double *readings,
                        double level) {
    if (exit.skip == 0)
        return 0;
    const Projection trend = local_trend(time, readings, READINGS, exit.skip * READINGS);
    const double variance =
        trend.variance + square(2 * LEAST_DOUBT * (trend.mean - readings[READINGS - 1]));
    const double miss = trend.mean - level;
    return variance > 0 ? miss * variance / (variance + square(miss)) : 0;
}

// `level` is the GP's mean at the edge.
static Projection rise_of(Exit exit, const double time[READINGS], const double *readings,
                          double level) {
    const Projection trend = local_trend(time, readings, READINGS, exit.distance * READINGS);
    const double rise = trend.mean - readings[READINGS - 1];
    const double doubt = share_between(exit.distance, DOUBTFUL, WILD);
    const double variance = trend.variance + square(fmax(doubt, exit.least_doubt) * rise);
    const double shift = shortfall(exit, time, readings, level);
    return (Projection){exit.weight * ((1 - doubt) * rise + shift),
                        exit.weight * (variance + square(shift) / 4)};
}

double *extrapolate(const Member *member, const Sample *s, const double *x, size_t rows,
                    double *mean) {
    size_t count = 0;
    Exit *exits = exits_of(s, x, rows, &count);
    double time[READINGS], *variance = NEW(double, rows);
    set_times(time);
    const Stretch whole = progress_stretch();
    for (size_t first = 0; first < count; first += BATCH) {
        const Exit *batch = exits + first;
        const size_t size = min_size(BATCH, count - first);
        progress_part(whole, first / BATCH, (count + BATCH - 1) / BATCH);
        double *readings = read_along(member, s, x, batch, size, time);
#pragma omp parallel for
        for (size_t i = 0; i < size; i++) {
            const Projection rise =
                rise_of(batch[i], time, readings + i * READINGS, mean[batch[i].row]);
            mean[batch[i].row] += rise.mean;
            variance[batch[i].row] = rise.variance;
        }
        FREE(readings);
    }
    FREE(exits);
    return variance;
}
