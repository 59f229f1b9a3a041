#include "gp/auto/extrapolation.h"

#include "gp/auto/local_trend.h"
#include "numeric/array.h"

enum {
    READINGS = 20, // points across the range at which the GP is read
    BATCH = 256,   // of rows
};

// The warp alone serves up to this many margins past the range, and the trend alone from that many.
static const double WARP_SERVES = 0.5, TREND_SERVES = 1.5;
// From DOUBTFUL_WIDTHS past the range to this many, a value is increasingly taken for an error.
static const double WILD = 10;
// The least sd of a trend's rise, as a share of it. The train rows cannot show that it will last.
static const double LEAST_SD = 0.05;
// The same for a feature with two values, which cannot tell a trend from a single step.
static const double SD_FROM_TWO_VALUES = 0.5;

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static double share_between(double value, double from, double to) {
    return clamp((value - from) / (to - from), 0, 1);
}

// How a value lies past its range. It is zeroed for a value that does not.
typedef struct {
    double edge;
    double last_reading; // the edge, or else before a break, within which the GP only guesses
    double excess;       // signed, in widths of the range
    double skip;         // likewise, from the last reading to the edge
    double weight;       // of the trend against the warp
    double least_sd;
} Overshoot;

// A value near stray train values, such as a code for "unknown", has no overshoot, since the GP has
// rows to go by there.
static Overshoot overshoot_of(const Range *range, double value) {
    const Edge *edge = value > range->high.at ? &range->high : &range->low;
    const double past = value - clamp(value, range->low.at, range->high.at);
    if (past == 0 || range_width(range) <= 0 || fabs(past) > edge->gap / 2)
        return (Overshoot){0};
    return (Overshoot){
        .edge = edge->at,
        .skip = edge->skip / range_width(range),
        .last_reading = edge->at - copysign(edge->skip, past),
        .least_sd = edge->margin < range_width(range) ? LEAST_SD : SD_FROM_TWO_VALUES,
        .excess = clamp(past / range_width(range), -WILD, WILD),
        .weight = share_between(fabs(past) / edge->margin, WARP_SERVES, TREND_SERVES)};
}

// A row that has left the ranges, with the greatest of its values' overshoots.
typedef struct {
    size_t row;
    double distance, skip, weight, least_sd;
} Departure;

static Departure *departures_of(const TrainRows *train, const double *x, size_t rows,
                                size_t *count) {
    const size_t p = train->knots.p;
    Departure *departures = NEW(Departure, rows);
    for (size_t i = 0; train->ranges && i < rows; i++) {
        Departure departure = {.row = i};
        for (size_t d = 0; d < p; d++) {
            if (range_holds(train->ranges + d, x[i * p + d]))
                continue;
            const Overshoot o = overshoot_of(train->ranges + d, x[i * p + d]);
            departure.distance = fmax(departure.distance, fabs(o.excess));
            departure.weight = fmax(departure.weight, o.weight);
            departure.skip = fmax(departure.skip, o.skip);
            departure.least_sd = fmax(departure.least_sd, o.least_sd);
        }
        if (departure.weight > 0)
            departures[(*count)++] = departure;
    }
    return departures;
}

// Writes the point on a row's line that is `back` widths before the last reading.
static void trace_back(const TrainRows *train, const double *x, Departure departure, double back,
                       double *point) {
    const double *row = x + departure.row * train->knots.p;
    for (size_t d = 0; d < train->knots.p; d++) {
        const Overshoot o = overshoot_of(train->ranges + d, row[d]);
        point[d] = o.excess == 0 ? row[d]
                                 : o.last_reading - back * o.excess / departure.distance *
                                                        range_width(train->ranges + d);
    }
}

static double at_edge(const Range *range, double value) {
    const Overshoot o = overshoot_of(range, value);
    return o.excess == 0 ? value : o.edge;
}

double *edge_places(const TrainRows *train, const double *x, size_t rows) {
    const size_t p = train->knots.p;
    size_t count = 0;
    Departure *departures = departures_of(train, x, rows, &count);
    double *places = knots_places(&train->knots, x, rows), *point = NEW(double, p);
    for (const Departure *departure = departures; departure < departures + count; departure++) {
        for (size_t d = 0; d < p; d++)
            point[d] = at_edge(train->ranges + d, x[departure->row * p + d]);
        double *edge = knots_places(&train->knots, point, 1), *own = places + departure->row * p;
        for (size_t d = 0; d < p; d++)
            own[d] += departure->weight * (edge[d] - own[d]);
        FREE(edge);
    }
    FREE(point);
    FREE(departures);
    return places;
}

// The readings' times end at 0, which is the edge. Their steps are about 1, but uneven, so that no
// period is hidden.
static void set_times(double time[READINGS]) {
    const double golden = (sqrt(5) - 1) / 2;
    for (size_t k = 0; k < READINGS; k++) {
        const double back = (double)(READINGS - 1 - k);
        time[k] = -(back + fmod(back * back * golden, 1) / 2);
    }
}

static double *read_along(const Member *member, const TrainRows *train, const double *x,
                          const Departure *departures, size_t count, const double time[READINGS]) {
    const size_t p = train->knots.p, points = count * READINGS;
    double *lines = NEW(double, points *p);
    for (size_t k = 0; k < points; k++)
        trace_back(train, x, departures[k / READINGS], -time[k % READINGS] / READINGS,
                   lines + k * p);
    double *readings = member_rough_means(member, &train->knots, lines, points);
    FREE(lines);
    return readings;
}

// The GP falls short of a few rows beyond a break. The trend across the break makes up for that, as
// far as the two agree.
static double shortfall(Departure departure, const double time[READINGS], const double *readings,
                        double level) {
    if (departure.skip == 0)
        return 0;
    const Projection trend = local_trend(time, readings, READINGS, departure.skip * READINGS);
    const double variance =
        trend.variance + square(2 * LEAST_SD * (trend.mean - readings[READINGS - 1]));
    const double miss = trend.mean - level;
    return variance > 0 ? miss * variance / (variance + square(miss)) : 0;
}

// `level` is the GP's mean at the edge.
static Projection rise_of(Departure departure, const double time[READINGS], const double *readings,
                          double level) {
    const Projection trend = local_trend(time, readings, READINGS, departure.distance * READINGS);
    const double rise = trend.mean - readings[READINGS - 1];
    const double doubt = share_between(departure.distance, DOUBTFUL_WIDTHS, WILD);
    const double variance = trend.variance + square(fmax(doubt, departure.least_sd) * rise);
    const double shift = shortfall(departure, time, readings, level);
    return (Projection){.mean = departure.weight * ((1 - doubt) * rise + shift),
                        .variance = departure.weight * (variance + square(shift) / 4)};
}

double *extrapolate(const Member *member, const TrainRows *train, const double *x, size_t rows,
                    double *mean) {
    size_t count = 0;
    Departure *departures = departures_of(train, x, rows, &count);
    double time[READINGS], *variance = NEW(double, rows);
    set_times(time);
    const Stretch whole = progress_stretch();
    for (size_t first = 0; first < count; first += BATCH) {
        const Departure *batch = departures + first;
        const size_t size = min_size(BATCH, count - first);
        progress_part(whole, first / BATCH, (count + BATCH - 1) / BATCH);
        double *readings = read_along(member, train, x, batch, size, time);
#pragma omp parallel for
        for (size_t i = 0; i < size; i++) {
            const Projection rise =
                rise_of(batch[i], time, readings + i * READINGS, mean[batch[i].row]);
            mean[batch[i].row] += rise.mean;
            variance[batch[i].row] = rise.variance;
        }
        FREE(readings);
    }
    FREE(departures);
    return variance;
}
