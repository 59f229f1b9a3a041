// A learner's cross-validated score over the values that it tried.
#include "base/memory.h"
#include "base/text.h"
#include "plot/kinds.h"
#include "table/levels.h"

enum { MOST_CELLS = 100000 };
static const double DARK_SHARE = 0.55; // of the palette

// The best score at each pair of values of the first two parameters that vary.
typedef struct {
    size_t varying;
    const Column *parameters[2];
    Levels across, up; // `up` has no levels unless two vary
    size_t cells, best;
    double *score; // row by row; NaN where nothing could be fitted
} ScoreGrid;

static const Column *metric_column(const Table *table) {
    const Column *last = table->columns[table->width - 1];
    if (strncmp(last->name, "cv_", strlen("cv_")) != 0)
        fail_with(GIVE_A_GRID, "the last column, '%.200s', is not a score such as cv_rmse",
                  last->name);
    if (table->width < 2)
        fail_with(GIVE_A_GRID, "the table has a score but no parameter");
    return last;
}

static void choose_parameters(Figure *figure, ScoreGrid *s, const Table *table) {
    s->parameters[0] = table->columns[0];
    for (size_t c = 0; c + 1 < table->width; c++) {
        const double *values = read_numbers(figure, table->columns[c], all_rows(table));
        if (extent_length(extent_with(NO_EXTENT, values, table->rows)) > 0 && s->varying++ < 2)
            s->parameters[s->varying - 1] = table->columns[c];
    }
    s->across = column_levels(s->parameters[0], NULL, table->rows);
    if (s->parameters[1])
        s->up = column_levels(s->parameters[1], NULL, table->rows);
    s->cells = s->across.count * max_size(s->up.count, 1);
    if (s->cells > MOST_CELLS)
        fail_with(GIVE_A_GRID, "the parameters make %zu combinations, too many for a grid",
                  s->cells);
}

static ScoreGrid read_score_grid(Figure *figure, const Table *table, const Column *metric) {
    ScoreGrid s = {.best = ABSENT};
    choose_parameters(figure, &s, table);
    const bool is_loss =
        text_equals(metric->name, "cv_rmse") || text_equals(metric->name, "cv_deviance");
    const double sign = is_loss ? -1 : 1;
    const double *scores = read_numbers_or_gaps(figure, metric, all_rows(table));
    s.score = figure_own(figure, filled(s.cells, NAN));
    for (size_t i = 0; i < table->rows; i++) {
        const size_t k = (s.up.count ? s.up.code[i] * s.across.count : 0) + s.across.code[i];
        if (!isnan(scores[i]) && (s.best == ABSENT || sign * scores[i] > sign * s.score[s.best]))
            s.best = k;
        s.score[k] = sign * fmax(sign * s.score[k], sign * scores[i]);
    }
    if (s.best == ABSENT)
        fail_as_all_missing(metric);
    return s;
}

// The values are evenly spaced, which suits a list that doubles as well as one that counts.
static void name_values(Figure *figure, Axis *axis, const Levels *levels) {
    char **names = NEW(char *, levels->count);
    for (size_t k = 0; k < levels->count; k++)
        names[k] = text_format("%.6g", strtod(levels->names[k], NULL));
    figure_name_categories(figure, axis, (const char *const *)names, levels->count);
    texts_free(names, levels->count);
}

static void add_profile(Figure *figure, const ScoreGrid *s, Look best) {
    const double *x = positions(figure, s->cells);
    const Look blue = {.color = BLUE};
    figure_add(figure, figure_is_text(figure) ? DASHED_LINE : LINE, s->cells, x, s->score, blue);
    figure_add(figure, POINTS, s->cells, x, s->score, blue);
    figure_add(figure, POINTS, 1, x + s->best, s->score + s->best, best);
}

static char *score_text(double score, bool is_marked) {
    if (isnan(score))
        return text_copy("NaN");
    const bool is_whole = fabs(score) >= 1e3 && fabs(score) < 1e7;
    return text_format(is_marked ? "[%.*g]" : "%.*g", is_whole ? 7 : 4,
                       is_whole ? round(score) : score);
}

// A label is white where the palette is dark.
static void label_cells(Figure *figure, const ScoreGrid *s, const double *x, const double *y) {
    const bool all_fit = s->across.count <= MOST_X_NAMES && s->up.count <= MOST_Y_NAMES;
    const Extent range = extent_widened(extent_with(NO_EXTENT, s->score, s->cells), 0);
    const double dark = range.low + DARK_SHARE * extent_length(range);
    for (size_t k = 0; k < s->cells; k++) {
        const bool is_marked = k == s->best && figure_is_text(figure);
        if (!all_fit && !is_marked)
            continue;
        char *text = score_text(s->score[k], is_marked);
        figure_add_text(figure, x[k], y[k], text, s->score[k] < dark ? WHITE : INK);
        FREE(text);
    }
}

static void frame_cell(Figure *figure, double x, double y, Look best) {
    const double across[] = {x - 0.5, x + 0.5, x + 0.5, x - 0.5, x - 0.5};
    const double up[] = {y - 0.5, y - 0.5, y + 0.5, y + 0.5, y - 0.5};
    figure_add(figure, LINE, LENGTH(up), across, up, best);
}

static void add_heat_map(Figure *figure, const ScoreGrid *s, Look best) {
    double *x = figure_array(figure, s->cells), *y = figure_array(figure, s->cells);
    for (size_t row = 0, k = 0; row < s->up.count; row++)
        for (size_t column = 0; column < s->across.count; column++, k++) {
            x[k] = (double)column;
            y[k] = (double)row;
        }
    name_values(figure, &figure->y, &s->up);
    label_cells(figure, s, x, y);
    if (figure_is_text(figure)) {
        figure_add(figure, POINTS, 1, x + s->best, y + s->best, best);
    } else {
        figure_add_colors(figure, HEAT_MAP, s->cells, x, y, s->score);
        frame_cell(figure, x[s->best], y[s->best], best);
    }
}

void draw_grid(Figure *figure, const Table *table) {
    const Column *metric = metric_column(table);
    ScoreGrid s = read_score_grid(figure, table, metric);
    char *key = text_format("best %.20s: %.6g", metric->name, s.score[s.best]);
    figure_label(figure, "Cross-validated score", s.parameters[0]->name,
                 (s.parameters[1] ? s.parameters[1] : metric)->name);
    figure->color.label = metric->name;
    if (s.varying > 2)
        figure_note(figure, "best over %zu more %s", s.varying - 2,
                    s.varying == 3 ? "parameter" : "parameters");
    name_values(figure, &figure->x, &s.across);
    (s.parameters[1] ? add_heat_map : add_profile)(figure, &s, (Look){.color = RED, .key = key});
    FREE(key);
    levels_free(&s.across);
    levels_free(&s.up);
}
