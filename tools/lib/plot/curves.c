#include "plot/curves.h"

#include "base/text.h"
#include "frame/prediction_columns.h"
#include "numeric/array.h"

const Series SOLE_SERIES = {.number = 1};

double *curve_values(Figure *figure, const Curve *curve, size_t column) {
    return figure_own(figure, column_of(curve->values, curve->rows, curve->columns, column));
}

bool has_rows_to_score(const Table *table) {
    return table_find(table, ".y") || table_find(table, ".pred");
}

const Column *curve_column(const Table *table, const char *name) {
    return needed_column(table, name, GIVE_PREDICTIONS_OR_A_CURVE);
}

const Series *curve_groups(Figure *figure, const Table *table, const char *first) {
    const bool is_grouped = table->width > 1 && text_equals(table->columns[1]->name, first);
    return series_by(figure, table, is_grouped ? table->columns[0] : NULL);
}

double *read_shares(Figure *figure, const Column *column, Rows rows) {
    return figure_own(figure, read_probabilities(column, rows.at, rows.count));
}

void add_shares(Figure *figure, const Series *series, Shares shares, const char *key) {
    Look look = {.series = series->number};
    figure_add_ranges(figure, Y_ERROR_BARS, shares.count, shares.expected, shares.low, shares.high,
                      look);
    if (!figure_is_text(figure))
        figure_add(figure, LINE, shares.count, shares.expected, shares.observed, look);
    look.key = series->name ? series->name : key;
    figure_add(figure, POINTS, shares.count, shares.expected, shares.observed, look);
}
