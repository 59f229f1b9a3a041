// The runs that suggest wrote: what each is expected to give, or else how they fill the space.
#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "plot/kinds.h"
#include "table/cells.h"
#include "table/levels.h"

static const char *label_of(Figure *figure, const Table *table, size_t row) {
    char *label = text_copy("");
    for (size_t c = 0; c < table->width; c++) {
        const Column *column = table->columns[c];
        double value = 0;
        if (*column->name == '.')
            continue;
        if (cell_number(column, row, &value) && value != floor(value))
            text_extend(&label, "%s%.3g", *label ? ", " : "", value);
        else
            text_extend(&label, "%s%s", *label ? ", " : "", CELL_TEXT(column, row));
    }
    return figure_own(figure, label);
}

// It names the settings, of which the labels have only the values.
static const char *title_of(Figure *figure, const Table *table) {
    char *title = text_copy("To try next");
    for (size_t c = 0, named = 0; c < table->width; c++)
        if (*table->columns[c]->name != '.')
            text_extend(&title, "%s%s", named++ ? ", " : ": ", table->columns[c]->name);
    return figure_own(figure, title);
}

static void draw_expectations(Figure *figure, const Table *table, const Column *preds) {
    const Rows first = {.count = min_size(table->rows, MOST_NAMED_ROWS)};
    const size_t n = first.count;
    const double *pred = read_numbers_or_gaps(figure, preds, first), *y = positions(figure, n),
                 *sd = read_numbers_or_gaps(figure, needed_column(table, ".sd", GIVE_SUGGESTIONS),
                                            first);
    double *low = figure_array(figure, n), *high = figure_array(figure, n);
    const char **labels = figure_own(figure, NEW(const char *, n));
    for (size_t i = 0; i < n; i++) {
        low[i] = pred[i] - 1.96 * sd[i];
        high[i] = pred[i] + 1.96 * sd[i];
        labels[i] = label_of(figure, table, i);
    }
    figure_label(figure, title_of(figure, table), "expected result ± 1.96 sd", NULL);
    if (n < table->rows)
        figure_note(figure, "first %zu of %zu", n, table->rows);
    figure_list(figure, labels, n);
    figure_add_ranges(figure, X_ERROR_BARS, n, y, low, high, (Look){.color = BLUE});
    figure_add(figure, POINTS, n, pred, y, (Look){.color = BLUE});
}

// The first two settings that are numbers; or the only one, run by run.
static void draw_design(Figure *figure, const Table *table) {
    const Column *axes[2] = {0};
    for (size_t c = 0, found = 0; c < table->width && found < LENGTH(axes); c++)
        if (*table->columns[c]->name != '.' && is_continuous(table->columns[c]))
            axes[found++] = table->columns[c];
    if (!axes[0])
        fail("these runs have no prediction yet, and no setting that is a number");
    figure_label(figure, "The runs to try next", axes[0]->name, axes[1] ? axes[1]->name : "run");
    figure_add(figure, POINTS, table->rows, read_numbers(figure, axes[0], all_rows(table)),
               axes[1] ? read_numbers(figure, axes[1], all_rows(table))
                       : positions(figure, table->rows + 1) + 1,
               (Look){.color = BLUE});
}

void draw_suggest(Figure *figure, const Table *table) {
    const Column *preds = needed_column(table, ".pred", GIVE_SUGGESTIONS);
    const ValueCounts counts = count_values(preds, NULL, min_size(table->rows, MOST_NAMED_ROWS));
    if (counts.numbers + counts.texts == 0)
        draw_design(figure, table);
    else
        draw_expectations(figure, table, preds);
}
