#include "plot/columns.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/number.h"
#include "frame/rows.h"
#include "plot/layer.h"
#include "table/cells.h"
#include "table/dates.h"

#include <math.h>

static double *read_numbers(const Column *column, const size_t *rows, size_t count,
                            bool allows_gaps) {
    double *values = filled(count, NAN);
    for (size_t k = 0; k < count; k++) {
        const size_t row = listed_row(rows, k);
        if (is_missing(cell(column, row))) {
            if (!allows_gaps)
                fail_at_cell(column, row, "is a missing value; the figure needs a number");
        } else if (!number_parse(cell(column, row), &values[k])) {
            fail_at_cell(column, row, "is not a finite number; the figure needs one");
        } else if (fabs(values[k]) > 1e100) {
            fail_at_cell(column, row, "is too large to draw; rescale the column");
        }
    }
    return values;
}

double *drawn_numbers(const Column *column, const size_t *rows, size_t count) {
    return read_numbers(column, rows, count, false);
}

double *drawn_numbers_or_gaps(const Column *column, const size_t *rows, size_t count) {
    return read_numbers(column, rows, count, true);
}

void fail_as_all_missing(const Column *column) {
    fail("no row can be drawn: column '%.200s' is missing in each", column->name);
}

size_t *judged_rows(const Table *table, const PlotSettings *settings, size_t *count) {
    size_t *rows = rows_to_score(table, settings->set, count);
    *count = keep_labeled(table, rows, *count, "drawn");
    return rows;
}

size_t *complete_rows(const Table *table, const PlotSettings *settings,
                      const Column *const *columns, size_t *count) {
    const int set = settings->set == SET_NOT_CHOSEN ? SET_ALL : settings->set;
    size_t *rows = rows_to_score(table, set, count);
    const size_t all = *count;
    for (; *columns; columns++) {
        *count = keep_present(*columns, rows, *count);
        if (*count == 0)
            fail_as_all_missing(*columns);
    }
    if (*count < all)
        warn("left out %zu of %zu rows for a missing value", all - *count, all);
    return rows;
}

bool find_features(const Table *table, const Column **features, size_t count) {
    size_t found = 0;
    for (size_t c = 0; c < table->width; c++)
        if (table->columns[c]->name[0] != '.' && found++ < count)
            features[found - 1] = table->columns[c];
    return found == count;
}

double *places(size_t count) {
    double *place = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        place[k] = (double)k;
    return place;
}

Series *series_by(const Table *table, const Column *column) {
    Series *all = NEW(Series, MOST_SERIES + 1);
    Dictionary names = {0};
    for (size_t i = 0; i < table->rows; i++) {
        const char *name = column ? cell(column, i) : NULL;
        const size_t k = column ? dictionary_add(&names, name) : 0;
        if (k >= MOST_SERIES)
            continue;
        if (!all[k].rows)
            all[k] = (Series){name, k + 1, 0, NEW(size_t, table->rows - i)};
        all[k].rows[all[k].count++] = i;
    }
    if (column && names.count > MOST_SERIES)
        warn("column '%.200s' has %zu values, and only the first %d are drawn", column->name,
             names.count, MOST_SERIES);
    dictionary_free(&names);
    return all;
}

void series_free(Series *series) {
    for (size_t k = 0; k < MOST_SERIES; k++)
        FREE(series[k].rows);
    FREE(series);
}

bool has_only_dates(const Table *table, const Column *values) {
    size_t dates = 0, gaps = 0;
    double moment = 0;
    for (size_t i = 0; i < table->rows; i++) {
        dates += date_parse(cell(values, i), ISO_8601, &moment) == REAL_DATE;
        gaps += is_missing(cell(values, i));
    }
    return dates > 0 && dates + gaps == table->rows;
}

bool has_axis(const Table *table, const Column *values) {
    const ValueCounts counts = count_values(values, NULL, table->rows);
    return has_only_dates(table, values) || (counts.numbers > 0 && counts.texts == 0);
}
