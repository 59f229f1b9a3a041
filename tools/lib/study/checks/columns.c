#include "study/checks/columns.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "frame/roles.h"
#include "numeric/array.h"
#include "table/dates.h"

static const double STEP_TOLERANCE = 1e-3; // relative

static const char *without_dots(const char *name) {
    return name + strspn(name, ".");
}

bool is_users_column(const Column *column) {
    char *aside = aside_name(without_dots(column->name));
    const bool is_users = column->name[0] != '.' || text_equals(aside, column->name);
    FREE(aside);
    return is_users;
}

const char *users_name(const Column *column) {
    return is_users_column(column) ? without_dots(column->name) : column->name;
}

bool is_input_column(const Table *table, const Column *column) {
    return is_users_column(column) &&
           !(column->name[0] == '.' && table_find(table, users_name(column)));
}

const Column *option_column(const Table *table, const char *flag, const char *name) {
    return sole_column(table, (NameList){.source = flag, .count = name != NULL, .texts = &name});
}

double *distinct_values(const double *values, size_t count, size_t *distinct) {
    double *known = NEW(double, count);
    size_t found = 0;
    for (size_t k = 0; k < count; k++)
        if (!isnan(values[k]))
            known[found++] = values[k];
    double *sorted = sorted_copy(known, found);
    *distinct = drop_repeats(sorted, found);
    FREE(known);
    return sorted;
}

// The usual step is the lower quartile, which a few values with more digits do not move. This
// overwrites the values.
static size_t count_evenly_spaced(double *sorted, size_t count) {
    if (count < 2)
        return 0;
    for (size_t k = 0; k + 1 < count; k++)
        sorted[k] = sorted[k + 1] - sorted[k];
    double *steps = sorted_copy(sorted, count - 1);
    const double usual = steps[(count - 1) / 4];
    size_t even = 0;
    for (size_t k = 0; k + 1 < count; k++)
        even += fabs(steps[k] - usual) < STEP_TOLERANCE * usual;
    FREE(steps);
    return even;
}

SequenceStats sequence_stats(const double *values, size_t count) {
    SequenceStats stats = {.min = INFINITY, .max = -INFINITY, .are_integers = true};
    double last = NAN;
    for (const double *value = values; value < values + count; value++) {
        if (isnan(*value))
            continue;
        stats.min = fmin(stats.min, *value);
        stats.max = fmax(stats.max, *value);
        stats.rises += *value > last;
        stats.falls += *value < last;
        stats.are_integers = stats.are_integers && *value == floor(*value);
        last = *value;
    }
    double *sorted = distinct_values(values, count, &stats.distinct);
    stats.evenly_spaced = count_evenly_spaced(sorted, stats.distinct);
    FREE(sorted);
    return stats;
}

Contents contents_of(const Column *column, const size_t *rows, size_t count,
                     const char *date_format) {
    if ((date_format && column_has_dates(column, rows, count, date_format)) ||
        column_has_dates(column, rows, count, ISO_8601))
        return HOLDS_DATES;
    const ValueCounts cells = count_values(column, rows, count);
    return cells.numbers >= cells.texts ? HOLDS_NUMBERS : HOLDS_TEXT;
}

static bool parse_cell(const char *text, Contents contents, const char *date_format,
                       double *value) {
    if (contents != HOLDS_DATES)
        return number_parse(text, value);
    return (date_format && date_parse(text, date_format, value) == REAL_DATE) ||
           date_parse(text, ISO_8601, value) == REAL_DATE;
}

ParsedColumn parse_values(const Column *column, const size_t *rows, size_t count,
                          const char *date_format) {
    const Contents contents = contents_of(column, rows, count, date_format);
    double *values = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        if (!parse_cell(cell(column, listed_row(rows, k)), contents, date_format, &values[k]))
            values[k] = NAN;
    return (ParsedColumn){.column = column,
                          .name = users_name(column),
                          .rows = count,
                          .contents = contents,
                          .values = values};
}

ParsedColumn parse_column(const Column *column, const size_t *rows, size_t count,
                          const char *date_format) {
    ParsedColumn parsed = parse_values(column, rows, count, date_format);
    parsed.stats = sequence_stats(parsed.values, count);
    return parsed;
}
