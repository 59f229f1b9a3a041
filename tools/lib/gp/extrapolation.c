#include "gp/extrapolation.h"

#include "base/memory.h"
#include "gp/local_trend.h"
#include "numeric/array.h"

enum {
    READINGS = 20, // of the GP, across the range
    BATCH = 256,   // of rows
};

// In margins of the range: the warp alone serves up to the first, and the trend from the second.
static const double WARP_SERVES = 0.5, TREND_SERVES = 1.5;
// In widths of the range: a value may be a slip from the first on, and is one from the second.
static const double DOUBTFUL = 5, WILD = 10;
// The least sd of a trend's rise, as a share of it. The train rows cannot show that it will last.
static const double LEAST_DOUBT = 0.05;

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static double share_between(double value, double from, double to) {
    return clamp((value - from) / (to - from), 0, 1);
}

// How a value lies past its range. All is 0 if it does not.
typedef struct {
    double edge;
    double excess; // signed, in widths of the range
    double weight; // of the trend against the warp
} Overshoot;

// Two values show no trend. And among stray train values, such as a code for "unknown", the GP has
// rows to go by.
static Overshoot overshoot_of(const Range *range, double value) {
    const Edge *edge = value > range->high.at ? &range->high : &range->low;
    const double past = value - clamp(value, range->low.at, range->high.at);
    if (past == 0 || edge->margin >= range_width(range) || fabs(past) > edge->gap / 2)
        return (Overshoot){0};
    return (Overshoot){.edge = edge->at,
                       .excess = clamp(past / range_width(range), -WILD, WILD),
                       .weight =
                           share_between(fabs(past) / edge->margin, WARP_SERVES, TREND_SERVES)};
}

// A row that has left the ranges, with the greatest of its values' excesses and weights.
typedef struct {
    size_t row;
    double distance, weight;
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
        }
        if (exit.weight > 0)
            exits[(*count)++] = exit;
    }
    return exits;
}

// Writes the point on a row's line that is `back` widths before the edge.
static void trace_back(const Sample *s, const double *x, Exit exit, double back, double *point) {
    const double *row = x + exit.row * s->knots.p;
    for (size_t d = 0; d < s->knots.p; d++) {
        const Overshoot o = overshoot_of(s->ranges + d, row[d]);
        point[d] = o.excess == 0
                       ? row[d]
                       : o.edge - back * o.excess / exit.distance * range_width(s->ranges + d);
    }
}

double *anchor_places(const Sample *s, const double *x, size_t rows) {
    const size_t p = s->knots.p;
    size_t count = 0;
    Exit *exits = exits_of(s, x, rows, &count);
    double *places = knots_places(&s->knots, x, rows), *point = NEW(double, p);
    for (const Exit *exit = exits; exit < exits + count; exit++) {
        trace_back(s, x, *exit, 0, point);
        double *edge = knots_places(&s->knots, point, 1), *own = places + exit->row * p;
        for (size_t d = 0; d < p; d++)
            own[d] += exit->weight * (edge[d] - own[d]);
        free(edge);
    }
    free(point);
    free(exits);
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
    free(places);
    free(lines);
    return readings;
}

static Projection rise_of(Exit exit, const double time[READINGS], const double *readings) {
    const Projection trend = local_trend(time, readings, READINGS, exit.distance * READINGS);
    const double rise = trend.mean - readings[READINGS - 1];
    const double doubt = share_between(exit.distance, DOUBTFUL, WILD);
    const double variance = trend.variance + square(fmax(doubt, LEAST_DOUBT) * rise);
    return (Projection){exit.weight * (1 - doubt) * rise, exit.weight * variance};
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
            const Projection rise = rise_of(batch[i], time, readings + i * READINGS);
            mean[batch[i].row] += rise.mean;
            variance[batch[i].row] = rise.variance;
        }
        free(readings);
    }
    free(exits);
    return variance;
}
