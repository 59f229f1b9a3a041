// A partial dependence plot: the mean prediction along one column of numbers, dates or categories.
#include "base/memory.h"
#include "numeric/array.h"
#include "plot/kinds.h"
#include "table/cells.h"
#include "table/dates.h"
#include "table/levels.h"

enum { MOST_CATEGORIES = 50, MOST_POINTS_ON_A_LINE = 60 };

typedef struct {
    const Column *values;
    const double *effect; // of every row
    const Series *classes;
} Effects;

static double *effects_of(Figure *figure, const Effects *e, Rows rows) {
    return figure_own(figure, gather(e->effect, 1, rows.at, rows.count));
}

static void add_curve(Figure *figure, const Effects *e, const Series *class, bool are_dates) {
    Rows rows = {.at = figure_own(figure, COPY(size_t, class->rows.at, class->rows.count))};
    const size_t n = rows.count = keep_present(e->values, rows.at, class->rows.count);
    const double *value = are_dates
                              ? figure_own(figure, column_years(e->values, rows.at, n, ISO_8601))
                              : read_numbers(figure, e->values, rows);
    const double *x = sort_rows(figure, &rows, value), *y = effects_of(figure, e, rows);
    const bool has_points = n == 1 || (n <= MOST_POINTS_ON_A_LINE && !figure_is_text(figure));
    const Look plain = {.series = class->number},
               named = {.series = class->number, .key = class->name};
    figure_add(figure, LINE, n, x, y, has_points ? plain : named);
    if (has_points)
        figure_add(figure, POINTS, n, x, y, named);
}

// A missing value has no place on the axis, so its effect is a level across it.
static void add_curves(Figure *figure, const Effects *e) {
    const bool are_dates = has_only_dates(e->values);
    for (const Series *c = e->classes; c->number; c++)
        add_curve(figure, e, c, are_dates);
    const char *key = "when missing";
    for (const Series *c = e->classes; c->number; c++)
        for (size_t k = 0; k < c->rows.count; k++)
            if (cell_is_missing(e->values, c->rows.at[k])) {
                figure_add_level(figure, e->effect[c->rows.at[k]],
                                 (Look){.series = c->number, .key = key});
                key = NULL;
                break;
            }
}

static const char *category_of(const Effects *e, size_t row) {
    return *cell(e->values, row) ? cell(e->values, row) : "NA";
}

// They fall by the first class's effect. If there are too many, those at the two ends are shown.
static Dictionary shown_categories(Figure *figure, const Effects *e) {
    Dictionary all = {0}, shown = {0};
    for (const Series *c = e->classes; c->number; c++) {
        const size_t *order =
            figure_own(figure, falling_order(effects_of(figure, e, c->rows), c->rows.count));
        for (size_t k = 0; k < c->rows.count; k++)
            dictionary_add(&all, category_of(e, c->rows.at[order[k]]));
    }
    for (size_t k = 0; k < all.count; k++)
        if (k < MOST_CATEGORIES / 2 || all.count - k <= MOST_CATEGORIES / 2)
            dictionary_add(&shown, all.words[k]);
    if (shown.count < all.count)
        figure_note(figure, "top and bottom %d of %zu", MOST_CATEGORIES / 2, all.count);
    dictionary_free(&all);
    return shown;
}

static void add_categories(Figure *figure, const Effects *e) {
    Dictionary shown = shown_categories(figure, e);
    figure_list(figure, shown.words, shown.count);
    for (const Series *c = e->classes; c->number; c++) {
        double *position = figure_array(figure, c->rows.count);
        for (size_t k = 0; k < c->rows.count; k++) {
            const size_t found = dictionary_find(&shown, category_of(e, c->rows.at[k]));
            position[k] = found == ABSENT ? NAN : (double)found;
        }
        figure_add(figure, POINTS, c->rows.count, effects_of(figure, e, c->rows), position,
                   (Look){.series = c->number, .key = c->name});
    }
    dictionary_free(&shown);
}

void draw_effect(Figure *figure, const Table *table) {
    Effects e = {.values = needed_column(table, "value", GIVE_EFFECTS)};
    e.effect = read_numbers(figure, needed_column(table, "effect", GIVE_EFFECTS), all_rows(table));
    e.classes = series_by(figure, table, table_find(table, "class"));
    if (is_continuous(e.values)) {
        figure_label(figure, "Effect", "value", "mean prediction");
        add_curves(figure, &e);
    } else {
        figure_label(figure, "Effect", "mean prediction", NULL);
        add_categories(figure, &e);
    }
}
