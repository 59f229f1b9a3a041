// Named values with their intervals, one to a row.
#include "base/memory.h"
#include "numeric/array.h"
#include "plot/columns.h"
#include "plot/kinds.h"
#include "table/cells.h"

static void add_spreads(Figure *figure, const Table *table, const size_t *rows, const double *place,
                        size_t count, Color color) {
    const Column *lows = table_find(table, "low"), *highs = table_find(table, "high");
    if (!lows || !highs)
        return;
    double *low = drawn_numbers_or_gaps(lows, rows, count);
    double *high = drawn_numbers_or_gaps(highs, rows, count);
    figure_add(figure, (Layer){SPREADS, count, {place, low, high}, .color = color});
    FREE(low);
    FREE(high);
}

static void add_rows(Figure *figure, const Table *table, const Column *names, const Column *values,
                     const size_t *rows, size_t count, Mark mark) {
    const char **name = column_cells(names, rows, count);
    double *value = drawn_numbers_or_gaps(values, rows, count), *place = places(count);
    if (extent_length(extent_with(NO_EXTENT, value, count)) < 0)
        fail_as_all_missing(values);
    figure_list(figure, name, count);
    if (mark == BARS)
        figure_add(figure, (Layer){BARS, count, {value, place}, .color = SKY});
    add_spreads(figure, table, rows, place, count, mark == BARS ? INK : BLUE);
    if (mark == DOTS || figure_is_text(figure))
        figure_add(figure, (Layer){DOTS, count, {value, place}, .color = BLUE});
    FREE(place);
    FREE(value);
    FREE(name);
}

void draw_importance(Figure *figure, const Table *table) {
    const Column *names = needed_column(table, "feature", GIVE_IMPORTANCES);
    const Column *values = needed_column(table, "importance", GIVE_IMPORTANCES);
    double *importance = drawn_numbers(values, NULL, table->rows);
    size_t *order = falling_order(importance, table->rows);
    const size_t count = min_size(table->rows, figure->settings->top);
    figure_describe(figure, "What the predictions depend on", "importance", NULL);
    if (count < table->rows)
        snprintf(figure->remark, sizeof figure->remark, "top %zu of %zu", count, table->rows);
    figure->x.extent = (Extent){0, 0};
    add_rows(figure, table, names, values, order, count, BARS);
    FREE(order);
    FREE(importance);
}

void draw_scoreboard(Figure *figure, const Table *table) {
    const Column *names = needed_column(table, "model", GIVE_A_SCOREBOARD);
    const Column *values = needed_column(table, "value", GIVE_A_SCOREBOARD);
    const size_t count = min_size(table->rows, MOST_NAMED_ROWS);
    figure_describe(figure, "Models compared", "score", NULL);
    if (count < table->rows)
        snprintf(figure->remark, sizeof figure->remark, "first %zu of %zu", count, table->rows);
    add_rows(figure, table, names, values, NULL, count, DOTS);
}
