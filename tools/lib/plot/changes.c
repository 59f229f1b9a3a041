// What drift found: each column's size of effect, with its p-value beside its name.
#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "plot/kinds.h"
#include "plot/quote.h"

static const double LEVEL = 0.05;

static const char *label_of(Figure *figure, const char *name, double p) {
    const char *verdict = figure_own(figure, text_format(" (p %.2g)", p)),
               *shown =
                   figure_own(figure, shortened(name, figure_name_room(figure) - strlen(verdict)));
    return figure_own(figure, text_format("%s%s", shown, verdict));
}

static void add_bars(Figure *figure, const double *size, const double *p, size_t n,
                     bool are_clear) {
    double *y = positions(figure, n);
    for (size_t k = 0; k < n; k++)
        y[k] = (p[k] <= LEVEL) == are_clear ? y[k] : NAN;
    Look look = {.color = are_clear ? ORANGE : SKY};
    if (!figure_is_text(figure))
        look.key = are_clear ? "p at most 0.05" : "may be chance";
    figure_add(figure, BARS, n, size, y, look);
}

// The first row, which is for all the columns, stays on top. The surest changes follow.
void draw_drift(Figure *figure, const Table *table) {
    const Column *names = needed_column(table, "feature", GIVE_DRIFT),
                 *sizes = needed_column(table, "statistic", GIVE_DRIFT),
                 *chances = needed_column(table, "p", GIVE_DRIFT);
    const double *all_p = read_numbers(figure, chances, all_rows(table));
    double *rank = read_numbers(figure, sizes, all_rows(table));
    const double greatest = *rank = largest(rank, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        rank[i] += i == 0 || all_p[i] <= LEVEL ? greatest : 0;
    const Rows top = {
        .count = min_size(table->rows, min_size(figure->settings->top + 1, MOST_NAMED_ROWS)),
        .at = figure_own(figure, falling_order(rank, table->rows))};
    const double *size = read_numbers(figure, sizes, top), *p = read_numbers(figure, chances, top);
    const char **labels = figure_own(figure, column_cells(names, top.at, top.count));
    for (size_t k = 0; k < top.count; k++)
        labels[k] = label_of(figure, labels[k], p[k]);
    figure_label(figure, "How the new rows differ from the old", "size of effect", NULL);
    if (top.count < table->rows)
        figure_note(figure, "top %zu of %zu", top.count - 1, table->rows - 1);
    figure->x.extent = (Extent){0, 0};
    figure_list(figure, labels, top.count);
    add_bars(figure, size, p, top.count, true);
    add_bars(figure, size, p, top.count, false);
}
