#include "plot/columns.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/message.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "table/cells.h"
#include "table/dates.h"

static const double LARGEST_DRAWN = 1e100;

Rows scored_rows(Figure *figure, const Table *table) {
    Rows rows = {0};
    rows.at = figure_own(figure, rows_to_score(table, figure->settings->set, &rows.count));
    rows.count = keep_labeled(table, rows.at, rows.count, "drawn");
    return rows;
}

Rows rows_with_cells(Rows rows, const Column *const *columns) {
    const size_t all = rows.count;
    for (; *columns; columns++) {
        rows.count = keep_present(*columns, rows.at, rows.count);
        if (rows.count == 0)
            fail_as_all_missing(*columns);
    }
    if (rows.count < all)
        warn("left out %zu of %zu rows for a missing value", all - rows.count, all);
    return rows;
}

Rows complete_rows(Figure *figure, const Table *table, const Column *const *columns) {
    const int set = figure->settings->set == SET_NOT_CHOSEN ? SET_ALL : figure->settings->set;
    Rows rows = {0};
    rows.at = figure_own(figure, rows_to_score(table, set, &rows.count));
    return rows_with_cells(rows, columns);
}

const Column *pred_of_quantities(const Table *table) {
    const Column *pred = pred_column(table);
    if (table_find(table, ".class") || table_find(table, ".prob"))
        fail_with(DRAW_CLASSES, "the table has a classifier's predictions, and not quantities");
    return pred;
}

double *sort_rows(Figure *figure, Rows *rows, const double *values) {
    size_t *order = figure_own(figure, sort_order(values, rows->count));
    double *sorted = figure_own(figure, gather(values, 1, order, rows->count));
    for (size_t k = 0; k < rows->count; k++)
        order[k] = listed_row(rows->at, order[k]);
    rows->at = order;
    return sorted;
}

static double *read_cells(Figure *figure, const Column *column, Rows rows, bool allows_gaps) {
    double *values = figure_own(figure, filled(rows.count, NAN));
    for (size_t k = 0; k < rows.count; k++) {
        const size_t row = listed_row(rows.at, k);
        const char *fault = NULL;
        if (cell_is_missing(column, row))
            fault = allows_gaps ? NULL : "is a missing value; the figure needs a number";
        else if (!cell_number(column, row, &values[k]))
            fault = "is not a finite number; the figure needs one";
        else if (fabs(values[k]) > LARGEST_DRAWN)
            fault = "is too large to draw; rescale the column";
        if (fault)
            fail_at_cell(column, row, fault);
    }
    return values;
}

double *read_numbers(Figure *figure, const Column *column, Rows rows) {
    return read_cells(figure, column, rows, false);
}

double *read_numbers_or_gaps(Figure *figure, const Column *column, Rows rows) {
    return read_cells(figure, column, rows, true);
}

void fail_as_all_missing(const Column *column) {
    fail("no row can be drawn: column '%.200s' is missing in each", column->name);
}

double *figure_array(Figure *figure, size_t count) {
    return figure_own(figure, NEW(double, count));
}

double *positions(Figure *figure, size_t count) {
    double *position = figure_array(figure, count);
    for (size_t k = 0; k < count; k++)
        position[k] = (double)k;
    return position;
}

bool find_features(const Table *table, const Column **features, size_t count) {
    size_t found = 0;
    for (size_t c = 0; c < table->width; c++)
        if (table->columns[c]->name[0] != '.' && found++ < count)
            features[found - 1] = table->columns[c];
    return found == count;
}

const Series *series_by(Figure *figure, const Table *table, const Column *column) {
    Series *all = figure_own(figure, NEW(Series, MOST_SERIES + 1));
    Dictionary names = {0};
    for (size_t i = 0; i < table->rows; i++) {
        const char *name = column ? cell(column, i) : NULL;
        const size_t k = column ? dictionary_add(&names, name) : 0;
        if (k >= MOST_SERIES)
            continue;
        if (all[k].number == 0)
            all[k] = (Series){.name = name,
                              .number = k + 1,
                              .rows.at = figure_own(figure, NEW(size_t, table->rows - i))};
        all[k].rows.at[all[k].rows.count++] = i;
    }
    if (column && names.count > MOST_SERIES)
        warn("column '%.200s' has %zu values, and only the first %d are drawn", column->name,
             names.count, MOST_SERIES);
    dictionary_free(&names);
    return all;
}

bool has_only_dates(const Column *column) {
    size_t dates = 0, gaps = 0;
    for (size_t i = 0; i < column->table->rows; i++) {
        dates += date_parse(cell(column, i), ISO_8601, &(double){0}) == REAL_DATE;
        gaps += cell_is_missing(column, i);
    }
    return dates > 0 && dates + gaps == column->table->rows;
}

bool is_continuous(const Column *column) {
    const ValueCounts cells = count_values(column, NULL, column->table->rows);
    return has_only_dates(column) || (cells.numbers > 0 && cells.texts == 0);
}
