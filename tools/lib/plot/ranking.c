// Named values with their intervals, one to a row.
#include "base/memory.h"
#include "numeric/array.h"
#include "plot/kinds.h"

static void add_rows(Figure *figure, const Column *names, const Column *values, Rows rows,
                     Mark mark) {
    const Column *lows = table_find(names->table, "low"), *highs = table_find(names->table, "high");
    const size_t n = rows.count;
    const double *value = read_numbers_or_gaps(figure, values, rows), *y = positions(figure, n);
    if (extent_length(extent_with(NO_EXTENT, value, n)) < 0)
        fail_as_all_missing(values);
    figure_list(figure, figure_own(figure, column_cells(names, rows.at, n)), n);
    if (mark == BARS)
        figure_add(figure, BARS, n, value, y, (Look){.color = SKY});
    if (lows && highs) {
        const double *low = read_numbers_or_gaps(figure, lows, rows);
        figure_add_ranges(figure, X_ERROR_BARS, n, y, low,
                          read_numbers_or_gaps(figure, highs, rows),
                          (Look){.color = mark == BARS ? INK : BLUE});
    }
    if (mark == POINTS || figure_is_text(figure))
        figure_add(figure, POINTS, n, value, y, (Look){.color = BLUE});
}

void draw_importance(Figure *figure, const Table *table) {
    const Column *names = needed_column(table, "feature", GIVE_IMPORTANCES);
    const Column *values = needed_column(table, "importance", GIVE_IMPORTANCES);
    const double *importance = read_numbers(figure, values, all_rows(table));
    const Rows top = {.count = min_size(table->rows, figure->settings->top),
                      .at = figure_own(figure, falling_order(importance, table->rows))};
    figure_label(figure, "What the predictions depend on", "importance", NULL);
    if (top.count < table->rows)
        figure_note(figure, "top %zu of %zu", top.count, table->rows);
    figure->x.extent = (Extent){0, 0};
    add_rows(figure, names, values, top, BARS);
}

void draw_scoreboard(Figure *figure, const Table *table) {
    const Column *names = needed_column(table, "model", GIVE_A_SCOREBOARD);
    const Column *values = needed_column(table, "value", GIVE_A_SCOREBOARD);
    const Rows first = {.count = min_size(table->rows, MOST_NAMED_ROWS)};
    figure_label(figure, "Models compared", "score", NULL);
    if (first.count < table->rows)
        figure_note(figure, "first %zu of %zu", first.count, table->rows);
    add_rows(figure, names, values, first, POINTS);
}
