#include "study/clocks.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/roles.h"
#include "numeric/array.h"
#include "study/course.h"
#include "study/ids.h"
#include "study/naming.h"
#include "study/profile.h"
#include "study/raw.h"
#include "table/cells.h"
#include "table/dates.h"

#include <math.h>

enum {
    FEWEST_TIMES = 5,
    FEWEST_UNNAMED_TIMES = 20,
    FARTHEST_PART = 3, // of a date from its year, in columns
};
static const double MOSTLY = 0.8, FEW = 0.1, MOST_GAPS = 0.4;
static const double UNIX_TIME_IN_1973 = 1e8, UNIX_TIME_IN_2001 = 1e9, UNIX_TIME_IN_2039 = 2.2e9;

Suspect clock_of(const Column *column, const double *times, size_t rows) {
    const Course course = course_of(times, rows);
    Suspect clock = suspect_of(column, true, rows);
    clock.is_sorted = is_monotone(&course);
    double *known = NEW(double, rows);
    for (size_t i = 0; i < rows; i++)
        if (isnan(times[i]))
            clock.gaps++;
        else
            known[i - clock.gaps] = times[i];
    double *sorted = sorted_copy(known, rows - clock.gaps), above = rows > 0 ? known[0] : 0;
    clock.count = drop_repeats(sorted, rows - clock.gaps);
    for (size_t i = 0; i < rows; i++) {
        above = isnan(times[i]) ? above : times[i];
        if (clock.is_sorted || !isnan(times[i]))
            clock.code[i] = count_below(sorted, clock.count, above);
    }
    FREE(sorted);
    FREE(known);
    return clock;
}

static Course course_in(const Column *column, size_t rows) {
    double *values = raw_values(column, NULL, rows, contents_of(column, NULL, rows));
    const Course course = course_of(values, rows);
    FREE(values);
    return course;
}

// The unit is 1 for years, and 100 for numbers such as 202401.
static bool spans_years(const Course *course, double unit) {
    return is_year(floor(course->least / unit)) && is_year(floor(course->greatest / unit));
}

static bool spans_a_calendar(const Course *course) {
    return spans_years(course, 1) || spans_years(course, 1e2) || spans_years(course, 1e4) ||
           course->least > UNIX_TIME_IN_1973;
}

// In seconds or in milliseconds.
static bool spans_unix_times(const Course *course) {
    const double unit = course->least > UNIX_TIME_IN_2039 ? 1e3 : 1;
    return course->least > UNIX_TIME_IN_2001 * unit && course->greatest < UNIX_TIME_IN_2039 * unit;
}

static bool are_all_dates(const Column *column, size_t rows, const char *format) {
    double moment = 0;
    for (size_t i = 0; i < rows; i++)
        if (!is_missing(cell(column, i)) &&
            date_parse(cell(column, i), format, &moment) != REAL_DATE)
            return false;
    return true;
}

// Such as 20240115 and 202401. Ids that count up from 200001 never pass a new year.
static bool are_packed_dates(const Column *column, const Course *course, size_t rows) {
    return are_all_dates(column, rows, "%Y%m%d") ||
           (!is_dense(course) && are_all_dates(column, rows, "%Y%m"));
}

// A column near the year that is named for that cycle. A day of the week is no day of the month.
static const Column *part_near(const Table *source, size_t year, double cycle) {
    const size_t end = min_size(year + FARTHEST_PART + 1, source->width);
    for (size_t c = year - min_size(year, FARTHEST_PART); c < end; c++) {
        const Column *column = source->columns[c];
        if (!is_users_column(column) || length_of_cycle(users_name(column)) != cycle)
            continue;
        const Course course = course_in(column, source->rows);
        if (course.are_whole && course.least >= 0 && course.greatest <= cycle &&
            course.greatest > cycle / 4)
            return column;
    }
    return NULL;
}

// Makes years finer by the columns beside them, and returns the name of the whole.
static char *join_parts(const Table *source, size_t year, double *times) {
    enum { MOST_PARTS = 3 };
    static const double CALENDARS[][MOST_PARTS] = {{12, 31, 24}, {53}, {4}};
    char *name = text_copy(users_name(source->columns[year]));
    double unit = 1;
    for (size_t k = 0; k < LENGTH(CALENDARS) && unit == 1; k++)
        for (size_t p = 0; p < MOST_PARTS && CALENDARS[k][p] > 0; p++) {
            const Column *part = part_near(source, year, CALENDARS[k][p]);
            if (!part)
                break;
            unit /= CALENDARS[k][p] + 1;
            double *values = raw_values(part, NULL, source->rows, OF_NUMBERS);
            add_multiple(times, unit, values, source->rows);
            FREE(values);
            char *longer = text_format("%s+%s", name, users_name(part));
            FREE(name);
            name = longer;
        }
    return name;
}

// In a panel the time runs on within each series, and then starts again.
static bool passes_for_clock(Suspect *clock, const Course *course, Contents contents, size_t rows) {
    const char *name = users_name(clock->column);
    const bool is_named = names_a_time(name);
    const bool runs_on = (double)max_size(course->rises, course->falls) >=
                         MOSTLY * (double)(course->rises + course->falls);
    clock->is_calendar = contents == OF_DATES || (is_named && spans_a_calendar(course)) ||
                         are_packed_dates(clock->column, course, rows);
    clock->is_plain =
        runs_on || (names_only_a_clock(name) && (clock->is_calendar || is_dense(course)));
    if (clock->count < FEWEST_TIMES || names_an_origin(name) ||
        (double)clock->gaps > (clock->is_plain ? MOST_GAPS : FEW) * (double)rows)
        return false;
    if (clock->is_calendar)
        return true;
    if (!is_named)
        return clock->is_sorted && spans_years(course, 1) && clock->column->name[0] != '.' &&
               !names_a_row_number(name) && !names_an_individual(name);
    return clock->is_sorted || (clock->is_plain && course->greatest > length_of_cycle(name));
}

bool may_be_clock(const Table *source, size_t place, Suspect *clock) {
    const Column *column = source->columns[place];
    const size_t rows = source->rows;
    const Contents contents = contents_of(column, NULL, rows);
    if (contents == OF_TEXT)
        return false;
    double *times = raw_values(column, NULL, rows, contents);
    Course course = course_of(times, rows);
    char *joined = NULL;
    if (names_a_time(users_name(column)) && course.are_whole && spans_years(&course, 1)) {
        joined = join_parts(source, place, times);
        course = course_of(times, rows);
    }
    *clock = clock_of(column, times, rows);
    FREE(times);
    if (joined) {
        FREE(clock->name);
        clock->name = joined;
    }
    return keep_suspect_if(passes_for_clock(clock, &course, contents, rows), clock);
}

static bool is_sorted_by(const Column *column, size_t rows) {
    if (contents_of(column, NULL, rows) != OF_TEXT) {
        const Course course = course_in(column, rows);
        return course.distinct > 1 && is_monotone(&course);
    }
    Suspect groups = groups_in(column, rows);
    const bool is_sorted = groups.is_in_runs && groups.count > 1 && 2 * groups.count <= rows;
    suspect_free(&groups);
    return is_sorted;
}

static bool has_other_order(const Table *source, const Column *column) {
    for (Column **other = source->columns; other < source->columns + source->width; other++)
        if (*other != column && is_users_column(*other) && is_sorted_by(*other, source->rows))
            return true;
    return false;
}

// A count of the rows tells the order in which they came, unless they were sorted by something
// else.
bool may_count_time(const Table *source, const Column *column, Suspect *clock) {
    const size_t rows = source->rows;
    const Course course = course_in(column, rows);
    if (course.distinct < FEWEST_UNNAMED_TIMES || !is_monotone(&course) ||
        names_an_origin(users_name(column)) || is_sorted_by(target_column(source), rows))
        return false;
    const bool counts_rows = course.distinct == rows && is_dense(&course);
    if (counts_rows && has_other_order(source, column))
        return false;
    double *times = raw_values(column, NULL, rows, OF_NUMBERS);
    *clock = clock_of(column, times, rows);
    FREE(times);
    clock->is_mere_order = !spans_unix_times(&course);
    clock->is_plain = counts_rows || !clock->is_mere_order;
    return keep_suspect_if((double)clock->gaps <= MOST_GAPS * (double)rows, clock);
}
