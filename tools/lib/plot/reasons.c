// One row's reasons, as a waterfall from .base to .pred.
#include "base/memory.h"
#include "base/text.h"
#include "frame/headers.h"
#include "frame/prediction_names.h"
#include "numeric/array.h"
#include "plot/kinds.h"
#include "plot/quote.h"
#include "table/cells.h"

enum { PICTURE_LETTERS = 64, LONGEST_VALUE = 14, LONGEST_NUMBER = 8 };

typedef struct {
    size_t count;
    const char **names; // of the user's columns
    double *amounts;
} Reasons;

static double number_at(Figure *figure, const Column *column, size_t row) {
    return *read_numbers(figure, column, (Rows){.count = 1, .at = &row});
}

static Reasons reasons_of(Figure *figure, const Table *table, size_t row) {
    Reasons reasons = {.names = figure_own(figure, NEW(const char *, table->width)),
                       .amounts = figure_array(figure, table->width)};
    for (size_t c = 0; c < table->width; c++) {
        const char *name = role_after(table->columns[c], NULL, WHY);
        if (!name)
            continue;
        reasons.names[reasons.count] = name;
        reasons.amounts[reasons.count++] = number_at(figure, table->columns[c], row);
    }
    if (reasons.count == 0)
        fail_with(GIVE_REASONS, "the table has no column '." WHY "COLUMN'");
    return reasons;
}

// The level of a column that came encoded, or NULL.
static const char *level_in(const Table *table, const char *name, size_t row) {
    const size_t length = strlen(name);
    for (size_t c = 0; c < table->width; c++) {
        const char *own = table->columns[c]->name;
        double value = 0;
        if (strncmp(own, name, length) == 0 && own[length] == '=' &&
            cell_number(table->columns[c], row, &value) && value > 0)
            return own + length + 1;
    }
    return NULL;
}

static char *value_in(const Table *table, const char *name, size_t row) {
    Column **found = find_headers(table, (char *[]){(char *)name}, 1);
    const Column *column = *found;
    FREE(found);
    if (!column)
        return level_in(table, name, row) ? text_copy(level_in(table, name, row)) : NULL;
    double value = 0;
    if (cell_number(column, row, &value) && value != floor(value) &&
        strlen(CELL_TEXT(column, row)) > LONGEST_NUMBER)
        return text_format(fabs(value) < 1e4 ? "%.4g" : "%.6g", value);
    return text_copy(cell_is_missing(column, row) ? "NA" : CELL_TEXT(column, row));
}

// A long name is cut short, so that it leaves room for the value.
static const char *label_of(Figure *figure, const Table *table, const char *name, size_t row) {
    const char *value = figure_own(figure, value_in(table, name, row));
    if (!value)
        return name;
    const size_t room = figure_name_room(figure) - strlen(" = "),
                 taken = min_size(min_size(strlen(value), LONGEST_VALUE), room / 2);
    const char *shown = figure_own(figure, shortened(name, room - taken));
    return figure_own(figure, text_format("%s = %s", shown, value));
}

// The figure's rows: the base, the greatest reasons, all the others as one, and the prediction.
typedef struct {
    size_t count;
    const char **labels;
    double *from, *to, *amounts;
} Steps;

static void add_step(Steps *steps, const char *label, double from, double amount) {
    const size_t k = steps->count++;
    steps->labels[k] = label;
    steps->from[k] = from;
    steps->to[k] = from + amount;
    steps->amounts[k] = amount;
}

static Steps steps_of(Figure *figure, const Table *table, size_t row) {
    const Reasons reasons = reasons_of(figure, table, row);
    const size_t p = reasons.count, top = min_size(p, figure->settings->top), most = top + 3;
    Steps steps = {.labels = figure_own(figure, NEW(const char *, most)),
                   .from = figure_array(figure, most),
                   .to = figure_array(figure, most),
                   .amounts = figure_array(figure, most)};
    double *sizes = figure_array(figure, p), rest = 0;
    for (size_t k = 0; k < p; k++)
        sizes[k] = fabs(reasons.amounts[k]);
    const size_t *order = figure_own(figure, falling_order(sizes, p));
    add_step(&steps, "base", number_at(figure, needed_column(table, "." BASE, GIVE_REASONS), row),
             0);
    for (size_t k = 0; k < top; k++)
        add_step(&steps, label_of(figure, table, reasons.names[order[k]], row), steps.to[k],
                 reasons.amounts[order[k]]);
    for (size_t k = top; k < p; k++)
        rest += reasons.amounts[order[k]];
    if (top < p)
        add_step(
            &steps,
            figure_own(figure, text_format("%zu other column%s", p - top, p - top == 1 ? "" : "s")),
            steps.to[top], rest);
    add_step(&steps, "prediction",
             number_at(figure, needed_column(table, ".pred", GIVE_REASONS), row), 0);
    return steps;
}

static void add_bars(Figure *figure, const Steps *steps, double sign, Color color) {
    double *y = positions(figure, steps->count);
    for (size_t k = 0; k < steps->count; k++)
        y[k] = sign * steps->amounts[k] > 0 ? y[k] : NAN;
    figure_add_ranges(figure, SPANS, steps->count, y, steps->from, steps->to,
                      (Look){.color = color});
}

// The last digit is the third of the figure's span, unless that would leave none.
static char *amount_text(double value, double span, bool is_signed) {
    const int last = (int)floor(log10(span)) - 2;
    if (last < -6 || fabs(value) >= 1e9)
        return text_format(is_signed ? "%+.3g" : "%.4g", value);
    if (is_signed && fabs(value) < pow(10, last))
        return value == 0 ? text_copy("0") : text_format("%+.1g", value);
    return text_format(is_signed ? "%+.*f" : "%.*f", last < 0 ? -last : 0, value);
}

// Each amount stands to the right of its bar, and the axis grows to hold the longest.
static void add_amounts(Figure *figure, const Steps *steps) {
    const Extent drawn = extent_widened(figure->x.extent, 0);
    const double span = extent_length(drawn);
    const char **texts = figure_own(figure, NEW(const char *, steps->count));
    size_t longest = 0;
    for (size_t k = 0; k < steps->count; k++) {
        const bool is_end = k == 0 || k + 1 == steps->count;
        texts[k] = figure_own(
            figure, amount_text(is_end ? steps->to[k] : steps->amounts[k], span, !is_end));
        longest = max_size(longest, strlen(texts[k]));
    }
    const double letters = figure_is_text(figure)
                               ? (double)figure->settings->columns - figure->name_width - 8
                               : PICTURE_LETTERS,
                 letter = span / fmax(letters - (double)longest - 2, 4);
    for (size_t k = 0; k < steps->count; k++)
        figure_add_text_after(figure, fmax(steps->from[k], steps->to[k]), (double)k, texts[k]);
    figure->x.extent = (Extent){drawn.low, drawn.high + letter * ((double)longest + 2)};
}

static const char *scale_of(Figure *figure, const Table *table, size_t row) {
    const Column *positive = table_find(table, POSITIVE_LABEL),
                 *class = positive ? positive : table_find(table, ".class");
    return class ? figure_own(figure, text_format(".pred for %s", CELL_TEXT(class, row))) : ".pred";
}

void draw_reasons(Figure *figure, const Table *table) {
    const size_t row = figure->settings->row - 1;
    if (row >= table->rows)
        fail("there is no row %zu; the table has %zu", row + 1, table->rows);
    const Steps steps = steps_of(figure, table, row);
    const size_t last = steps.count - 1;
    figure_label(figure,
                 figure_own(figure, text_format("Why row %zu gets its prediction", row + 1)),
                 scale_of(figure, table, row), NULL);
    figure_list(figure, steps.labels, steps.count);
    if (!figure_is_text(figure))
        figure_add_ranges(figure, Y_ERROR_BARS, last, steps.to, positions(figure, last),
                          positions(figure, steps.count) + 1, (Look){.color = GREY, .tint = 0.3});
    add_bars(figure, &steps, 1, ORANGE);
    add_bars(figure, &steps, -1, BLUE);
    figure_add(figure, POINTS, 2, (double[]){steps.to[0], steps.to[last]},
               (double[]){0, (double)last}, (Look){.color = INK});
    add_amounts(figure, &steps);
}
