// The columns that may tell when each row was recorded.
#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "study/checks/column_names.h"
#include "study/checks/split_keys.h"
#include "study/run/pool.h"
#include "table/cells.h"
#include "table/dates.h"

enum {
    FEWEST_TIMES = 5,
    FEWEST_UNNAMED_TIMES = 20,
    FARTHEST_DATE_PART = 3, // from its year, in columns
};
static const double MOSTLY = 0.8;                                       // of the steps between rows
static const double MOST_MISSING = 0.4, MOST_MISSING_IF_DOUBTFUL = 0.1; // of the rows
static const double UNIX_TIME_IN_1973 = 1e8, UNIX_TIME_IN_2001 = 1e9, UNIX_TIME_IN_2039 = 2.2e9;

SplitKey time_key(const ParsedColumn *column, const double *times) {
    const SequenceStats stats = sequence_stats(times, column->rows);
    SplitKey key = split_key_new(column);
    key.is_time = true;
    key.is_sorted = is_monotone(&stats);
    double *sorted = distinct_values(times, column->rows, &key.count);
    double above = stats.rises > 0 ? stats.min : stats.max; // the first time, if they are sorted
    for (size_t i = 0; i < column->rows; i++) {
        key.missing += isnan(times[i]) != 0;
        above = isnan(times[i]) ? above : times[i];
        if (key.is_sorted || !isnan(times[i]))
            key.code[i] = count_below(sorted, key.count, above);
    }
    FREE(sorted);
    return key;
}

// The unit is 1 for years, and 100 for numbers such as 202401.
static bool spans_years(const SequenceStats *stats, double unit) {
    return is_year(floor(stats->min / unit)) && is_year(floor(stats->max / unit));
}

static bool spans_a_calendar(const SequenceStats *stats) {
    return spans_years(stats, 1) || spans_years(stats, 1e2) || spans_years(stats, 1e4) ||
           stats->min > UNIX_TIME_IN_1973;
}

// They may be in seconds or in milliseconds.
static bool spans_unix_times(const SequenceStats *stats) {
    const double unit = stats->min > UNIX_TIME_IN_2039 ? 1e3 : 1;
    return stats->min > UNIX_TIME_IN_2001 * unit && stats->max < UNIX_TIME_IN_2039 * unit;
}

static bool are_all_dates(const ParsedColumn *column, const char *format) {
    for (size_t i = 0; i < column->rows; i++) {
        const char *text = cell(column->column, i);
        if (!is_missing(text) && date_parse(text, format, &(double){0}) != REAL_DATE)
            return false;
    }
    return true;
}

// Packed dates are numbers such as 20240115 and 202401. Dense ones of six digits are ids instead.
static bool are_packed_dates(const ParsedColumn *column, const SequenceStats *stats) {
    return are_all_dates(column, "%Y%m%d") || (!is_dense(stats) && are_all_dates(column, "%Y%m"));
}

// A column near the year that is named for that cycle, and fills enough of it. So a day of the week
// is not taken for a day of the month.
static const ParsedColumn *date_part_near(const ParsedColumn *columns, size_t width, size_t year,
                                          double cycle) {
    const size_t end = min_size(year + FARTHEST_DATE_PART + 1, width);
    for (size_t c = year - min_size(year, FARTHEST_DATE_PART); c < end; c++) {
        const SequenceStats *stats = &columns[c].stats;
        if (is_users_column(columns[c].column) && length_of_cycle(columns[c].name) == cycle &&
            stats->are_integers && stats->min >= 0 && stats->max <= cycle && stats->max > cycle / 4)
            return &columns[c];
    }
    return NULL;
}

// Adds to the years their month, day and hour, or week, or quarter. Returns the name of the whole.
static const char *join_date_parts(const ParsedColumn *columns, size_t width, size_t year,
                                   double *times) {
    enum { MOST_PARTS = 3 };
    static const double CALENDARS[][MOST_PARTS] = {{12, 31, 24}, {53}, {4}};
    const char *name = columns[year].name;
    double unit = 1;
    for (size_t k = 0; k < LENGTH(CALENDARS) && unit == 1; k++)
        for (size_t p = 0; p < MOST_PARTS && CALENDARS[k][p] > 0; p++) {
            const ParsedColumn *part = date_part_near(columns, width, year, CALENDARS[k][p]);
            if (!part)
                break;
            unit /= CALENDARS[k][p] + 1;
            add_multiple(times, unit, part->values, part->rows);
            name = phrase("%s+%s", name, part->name);
        }
    return name;
}

// Also fills in is_calendar and is_evident. In panel data the time need only run one way mostly, as
// it starts again for each series.
static bool passes_for_time(SplitKey *key, const ParsedColumn *column, const SequenceStats *stats) {
    const char *name = column->name;
    const bool is_named = names_a_time(name);
    const bool runs_one_way = (double)max_size(stats->rises, stats->falls) >=
                              MOSTLY * (double)(stats->rises + stats->falls);
    key->is_calendar = column->contents == HOLDS_DATES || (is_named && spans_a_calendar(stats)) ||
                       are_packed_dates(column, stats);
    key->is_evident =
        runs_one_way || (names_only_a_time(name) && (key->is_calendar || is_dense(stats)));
    const double most_missing = key->is_evident ? MOST_MISSING : MOST_MISSING_IF_DOUBTFUL;
    if (key->count < FEWEST_TIMES || names_an_origin(name) ||
        (double)key->missing > most_missing * (double)column->rows)
        return false;
    if (key->is_calendar)
        return true;
    if (!is_named)
        return key->is_sorted && spans_years(stats, 1) && key->column->name[0] != '.' &&
               !names_a_row_number(name) && !names_an_individual(name);
    return key->is_sorted || (key->is_evident && stats->max > length_of_cycle(name));
}

bool find_time_key(const ParsedColumn *columns, size_t width, size_t place, SplitKey *key) {
    const ParsedColumn *column = &columns[place];
    if (column->contents == HOLDS_TEXT)
        return false;
    double *times = COPY(double, column->values, column->rows);
    const bool are_years =
        names_a_time(column->name) && column->stats.are_integers && spans_years(&column->stats, 1);
    const char *name = are_years ? join_date_parts(columns, width, place, times) : column->name;
    const SequenceStats stats = are_years ? sequence_stats(times, column->rows) : column->stats;
    *key = time_key(column, times);
    key->name = name;
    FREE(times);
    if (passes_for_time(key, column, &stats))
        return true;
    FREE(key->code);
    return false;
}

static bool is_sorted_by(const ParsedColumn *column) {
    if (column->contents != HOLDS_TEXT)
        return column->stats.distinct > 1 && is_monotone(&column->stats);
    const SplitKey groups = group_key(column);
    FREE(groups.code);
    return groups.is_contiguous && groups.count > 1 && 2 * groups.count <= column->rows;
}

// A table that is sorted by its target is not in order of time. And a row number tells the order in
// which the rows came only if they are sorted by no other column.
bool find_order_key(const ParsedColumn *columns, size_t width, size_t place, SplitKey *key) {
    const ParsedColumn *column = &columns[place];
    const SequenceStats *stats = &column->stats;
    if (stats->distinct < FEWEST_UNNAMED_TIMES || !is_monotone(stats) ||
        names_an_origin(column->name))
        return false;
    const bool is_row_number = stats->distinct == column->rows && is_dense(stats);
    for (const ParsedColumn *other = columns; other < columns + width; other++) {
        const bool is_rival = is_row_number && other != column && is_users_column(other->column);
        if ((is_rival || text_equals(other->column->name, ".y")) && is_sorted_by(other))
            return false;
    }
    *key = time_key(column, column->values);
    key->is_row_order = !spans_unix_times(stats);
    key->is_evident = is_row_number || !key->is_row_order;
    if ((double)key->missing <= MOST_MISSING * (double)column->rows)
        return true;
    FREE(key->code);
    return false;
}
