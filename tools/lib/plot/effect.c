// The mean prediction along one column, of numbers, dates or categories.
#include "base/memory.h"
#include "numeric/array.h"
#include "plot/columns.h"
#include "plot/kinds.h"
#include "table/cells.h"
#include "table/dates.h"
#include "table/levels.h"

enum { MOST_CATEGORIES = 50, MOST_DOTS = 60 };

typedef struct {
    const Table *table;
    const Column *values;
    double *effect; // of every row
    Series *classes;
    bool are_dates;
} Effects;

static void add_curve(Figure *figure, const Effects *e, const Series *class) {
    size_t *rows = COPY(size_t, class->rows, class->count);
    const size_t n = keep_present(e->values, rows, class->count);
    double *value = e->are_dates ? column_years(e->values, rows, n, ISO_8601)
                                 : drawn_numbers(e->values, rows, n);
    size_t *order = sort_order(value, n), *sorted = gather_counts(rows, order, n);
    double *x = gather(value, 1, order, n), *y = gather(e->effect, 1, sorted, n);
    const bool has_dots = n == 1 || (n <= MOST_DOTS && !figure_is_text(figure));
    figure_add(
        figure,
        (Layer){LINE, n, {x, y}, .series = class->number, .key = has_dots ? NULL : class->name});
    if (has_dots)
        figure_add(figure, (Layer){DOTS, n, {x, y}, .series = class->number, .key = class->name});
    FREE(y);
    FREE(x);
    FREE(sorted);
    FREE(order);
    FREE(value);
    FREE(rows);
}

// A missing value has no place on the axis, so its effect is a level across it.
static void add_curves(Figure *figure, const Effects *e) {
    for (const Series *class = e->classes; class->rows; class ++)
        add_curve(figure, e, class);
    const char *key = "when missing";
    for (const Series *class = e->classes; class->rows; class ++)
        for (size_t k = 0; k < class->count; k++)
            if (is_missing(cell(e->values, class->rows[k]))) {
                figure_add_level(figure, e->effect[class->rows[k]],
                                 (Layer){.series = class->number, .key = key});
                key = NULL;
                break;
            }
}

static const char *category_of(const Effects *e, size_t row) {
    return *cell(e->values, row) ? cell(e->values, row) : "NA";
}

// By the first class's effect, falling. Of too many, those at the two ends.
static Dictionary shown_categories(Figure *figure, const Effects *e) {
    Dictionary all = {0}, shown = {0};
    for (const Series *class = e->classes; class->rows; class ++) {
        double *effect = gather(e->effect, 1, class->rows, class->count);
        size_t *order = falling_order(effect, class->count);
        for (size_t k = 0; k < class->count; k++)
            dictionary_add(&all, category_of(e, class->rows[order[k]]));
        FREE(order);
        FREE(effect);
    }
    for (size_t k = 0; k < all.count; k++)
        if (k < MOST_CATEGORIES / 2 || all.count - k <= MOST_CATEGORIES / 2)
            dictionary_add(&shown, all.words[k]);
    if (shown.count < all.count)
        snprintf(figure->remark, sizeof figure->remark, "top and bottom %d of %zu",
                 MOST_CATEGORIES / 2, all.count);
    dictionary_free(&all);
    return shown;
}

static void add_categories(Figure *figure, const Effects *e) {
    Dictionary shown = shown_categories(figure, e);
    figure_list(figure, shown.words, shown.count);
    for (const Series *class = e->classes; class->rows; class ++) {
        double *effect = gather(e->effect, 1, class->rows, class->count),
               *place = NEW(double, class->count);
        for (size_t k = 0; k < class->count; k++) {
            const size_t found = dictionary_find(&shown, category_of(e, class->rows[k]));
            place[k] = found == ABSENT ? NAN : (double)found;
        }
        figure_add(
            figure,
            (Layer){
                DOTS, class->count, {effect, place}, .series = class->number, .key = class->name});
        FREE(place);
        FREE(effect);
    }
    dictionary_free(&shown);
}

void draw_effect(Figure *figure, const Table *table) {
    const Column *values = needed_column(table, "value", GIVE_EFFECTS);
    const Column *effects = needed_column(table, "effect", GIVE_EFFECTS);
    const Effects e = {table, values, drawn_numbers(effects, NULL, table->rows),
                       series_by(table, table_find(table, "class")), has_only_dates(table, values)};
    if (has_axis(table, values)) {
        figure_describe(figure, "Effect", "value", "mean prediction");
        add_curves(figure, &e);
    } else {
        figure_describe(figure, "Effect", "mean prediction", NULL);
        add_categories(figure, &e);
    }
    series_free(e.classes);
    FREE(e.effect);
}
