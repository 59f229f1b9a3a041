#include "prep/calendar.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "table/dates.h"

#include <math.h>

enum { HOUR = 3600, DAY = 24 * HOUR, WEEKDAYS = 7, MONTHS = 12 };
enum { SHORTEST_MONTH = 28, EPOCH_WEEKDAY = 3 }; // 1970 began on a Thursday

// This share of the moments at each end does not count towards their span, since a few may be
// placeholders such as 1900-01-01.
static const double TRIMMED_SHARE = 0.1;

static const char *const WEEKDAY_NAMES[WEEKDAYS] = {"Mon", "Tue", "Wed", "Thu",
                                                    "Fri", "Sat", "Sun"};

static double wrapped(double value, double period) {
    return value - period * floor(value / period);
}

static double hour_of(double moment) {
    return wrapped(moment, DAY) / HOUR;
}

static double weekday_of(double moment) {
    return wrapped(floor(moment / DAY) + EPOCH_WEEKDAY, WEEKDAYS);
}

static double season_of(double moment) {
    return MONTHS * wrapped(decimal_year(moment), 1);
}

static const struct {
    const char *name;
    double (*value_of)(double moment); // from 0 up to the period
    double period, seconds;            // of one cycle
} PARTS[CALENDAR_PARTS] = {
    [CALENDAR_HOUR] = {.name = "hour", .value_of = hour_of, .period = 24, .seconds = DAY},
    [CALENDAR_WEEKDAY] = {.name = "weekday",
                          .value_of = weekday_of,
                          .period = WEEKDAYS,
                          .seconds = WEEKDAYS * DAY},
    [CALENDAR_SEASON] = {
        .name = "season", .value_of = season_of, .period = MONTHS, .seconds = 365 * DAY}};

// A part varies if it changes by an hour, a day or a month.
static bool varies(size_t part, const double *moments, size_t count) {
    const double first = PARTS[part].value_of(moments[0]);
    for (size_t i = 1; i < count; i++)
        if (fabs(remainder(PARTS[part].value_of(moments[i]) - first, PARTS[part].period)) >= 1)
            return true;
    return false;
}

// Dates that stand for months or years fall on any weekday, which means nothing.
static bool has_days_within_a_month(const double *sorted, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const double days = floor(sorted[i] / DAY) - floor(sorted[i - 1] / DAY);
        if (days > 0 && days < SHORTEST_MONTH)
            return true;
    }
    return false;
}

Calendar calendar_of_moments(const double *moments, size_t count) {
    double *sorted = sorted_copy(moments, count);
    const double span =
        quantile(sorted, count, 1 - TRIMMED_SHARE) - quantile(sorted, count, TRIMMED_SHARE);
    Calendar calendar = {0};
    for (size_t part = 0; part < CALENDAR_PARTS; part++)
        calendar.has[part] = span >= PARTS[part].seconds && varies(part, sorted, count);
    calendar.has[CALENDAR_WEEKDAY] &= has_days_within_a_month(sorted, count);
    FREE(sorted);
    return calendar;
}

static double *part_values(size_t part, const double *moments, size_t count) {
    double *values = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = isnan(moments[i]) ? NAN : PARTS[part].value_of(moments[i]);
    return values;
}

// Returns the cells of a new column NAME.PART, whose name goes on with `mark` and `ending`.
static double *append_part(Table *out, const char *name, size_t part, const char *mark,
                           const char *ending) {
    char *full = text_format("%s.%s%s%s", name, PARTS[part].name, mark, ending);
    double *cells = NEW(double, out->rows);
    column_adopt_numbers(table_append(out, full), cells);
    FREE(full);
    return cells;
}

// A missing date is in the middle of each cycle.
void calendar_append_numbers(Calendar calendar, const char *name, const double *moments,
                             Table *out) {
    for (size_t part = 0; part < CALENDAR_PARTS; part++) {
        double *cells = calendar.has[part] ? append_part(out, name, part, "", "") : NULL;
        for (size_t i = 0; cells && i < out->rows; i++)
            cells[i] = isnan(moments[i]) ? floor(PARTS[part].period / 2)
                                         : PARTS[part].value_of(moments[i]);
    }
}

static void append_weekdays(const char *name, const double *weekdays, Table *out) {
    for (size_t day = 0; day < WEEKDAYS; day++) {
        double *cells = append_part(out, name, CALENDAR_WEEKDAY, "=", WEEKDAY_NAMES[day]);
        for (size_t i = 0; i < out->rows; i++)
            cells[i] = weekdays[i] == (double)day;
    }
}

// Rounding makes the sine of noon 0. A scaler would blow its 1e-16 up if the rest were midnights.
static double rounded(double value) {
    const double steps = 1e9;
    return round(value * steps) / steps;
}

static void append_circle(const char *name, size_t part, const double *values, Table *out) {
    double *sines = append_part(out, name, part, "_", "sin");
    double *cosines = append_part(out, name, part, "_", "cos");
    for (size_t i = 0; i < out->rows; i++) {
        const double angle = 2 * M_PI * values[i] / PARTS[part].period;
        sines[i] = isnan(angle) ? 0 : rounded(sin(angle));
        cosines[i] = isnan(angle) ? 0 : rounded(cos(angle));
    }
}

// A missing date is 0 in every column.
void calendar_append_cycles(Calendar calendar, const char *name, const double *moments,
                            Table *out) {
    for (size_t part = 0; part < CALENDAR_PARTS; part++) {
        if (!calendar.has[part])
            continue;
        double *values = part_values(part, moments, out->rows);
        if (part == CALENDAR_WEEKDAY)
            append_weekdays(name, values, out);
        else
            append_circle(name, part, values, out);
        FREE(values);
    }
}

void calendar_store(Archive *file, Calendar *calendar) {
    for (size_t part = 0; part < CALENDAR_PARTS; part++)
        store_optional_flag(file, PARTS[part].name, &calendar->has[part]);
}
