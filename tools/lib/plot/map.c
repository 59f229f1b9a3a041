// One column as a colour over two others.
#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "plot/columns.h"
#include "plot/kinds.h"

enum { MOST_PIXELS = 400, SPARSEST = 5 }; // along a side; a grid's cells for each point

// The distinct values of one coordinate.
typedef struct {
    size_t count;
    double *at;
    double step; // if they lie on an even lattice, and else 0
} Side;

// Coordinates may have been rounded, so the least gap only tells how many steps each gap is.
static double even_step(const double *at, size_t count) {
    double least = INFINITY, steps = 0;
    for (size_t k = 1; k < count; k++)
        least = fmin(least, at[k] - at[k - 1]);
    for (size_t k = 1; k < count; k++) {
        const double ratio = (at[k] - at[k - 1]) / least;
        if (fabs(ratio - round(ratio)) > 0.2)
            return 0;
        steps += round(ratio);
    }
    return count > 1 && steps < 2 * (double)count ? (at[count - 1] - at[0]) / steps : 0;
}

static Side side_of(const double *values, size_t n) {
    double *at = sorted_copy(values, n);
    const size_t count = drop_repeats(at, n);
    return (Side){count, at, even_step(at, count)};
}

// The outer cells reach as far outward as inward.
static Extent side_extent(Side side) {
    const double *last = side.at + side.count - 1;
    return (Extent){side.at[0] - (side.step ? side.step : side.at[1] - side.at[0]) / 2,
                    *last + (side.step ? side.step : *last - last[-1]) / 2};
}

// The cell that covers a place, or ABSENT in a lattice's gap.
static size_t cell_at(Side side, double place) {
    size_t k = min_size(count_below(side.at, side.count, place), side.count - 1);
    k -= k > 0 && place - side.at[k - 1] < side.at[k] - place;
    return side.step && fabs(place - side.at[k]) > 0.6 * side.step ? ABSENT : k;
}

// The values row by row, with NaN in the gaps. NULL if the points are no grid.
static double *grid_values(Side across, Side up, const Layer *points) {
    const size_t n = points->count, cells = across.count * up.count;
    if (min_size(across.count, up.count) < 2 || 2 * n < 3 * max_size(across.count, up.count) ||
        cells > SPARSEST * n)
        return NULL;
    double *grid = filled(cells, NAN);
    for (size_t k = 0; k < n; k++) {
        double *value = &grid[cell_at(up, points->columns[1][k]) * across.count +
                              cell_at(across, points->columns[0][k])];
        if (!isnan(*value) && *value != points->columns[2][k]) {
            FREE(grid);
            return NULL;
        }
        *value = points->columns[2][k];
    }
    return grid;
}

// One for each cell if that can be. Text needs one for each character, or it would have holes.
static size_t pixels_along(const Figure *figure, Side side) {
    if (figure_is_text(figure))
        return figure->settings->columns;
    return side.step
               ? (size_t)fmin(MOST_PIXELS, round(extent_length(side_extent(side)) / side.step))
               : MOST_PIXELS;
}

static double pixel_center(Extent extent, size_t pixel, size_t pixels) {
    return extent.low + extent_length(extent) * ((double)pixel + 0.5) / (double)pixels;
}

static void add_cells(Figure *figure, Side across, Side up, const double *grid) {
    const size_t width = pixels_along(figure, across), height = pixels_along(figure, up),
                 n = width * height;
    figure->x.extent = side_extent(across);
    figure->y.extent = side_extent(up);
    figure->x.is_tight = figure->y.is_tight = !figure_is_text(figure);
    double *x = NEW(double, 3 * n), *y = x + n, *value = y + n;
    for (size_t k = 0; k < n; k++) {
        x[k] = pixel_center(figure->x.extent, k % width, width);
        y[k] = pixel_center(figure->y.extent, k / width, height);
        const size_t column = cell_at(across, x[k]), row = cell_at(up, y[k]);
        value[k] = column == ABSENT || row == ABSENT ? NAN : grid[row * across.count + column];
    }
    figure_add(figure, (Layer){CELLS, n, .columns = {x, y, value}});
    FREE(x);
}

static void add_points_or_cells(Figure *figure, Layer points) {
    const Side across = side_of(points.columns[0], points.count),
               up = side_of(points.columns[1], points.count);
    double *grid = grid_values(across, up, &points);
    if (grid)
        add_cells(figure, across, up, grid);
    else
        figure_add(figure, points);
    FREE(grid);
    FREE(across.at);
    FREE(up.at);
}

static void choose_axes(const Table *table, const PlotSettings *settings, const Column **x,
                        const Column **y) {
    const Column *features[2] = {0};
    *x = sole_column(table, settings->x);
    *y = sole_column(table, settings->y);
    if (!(*x && *y) && !find_features(table, features, 2))
        fail_with(NAME_THE_AXES, "the table does not have exactly two features to draw over");
    *x = *x ? *x : features[*y == features[0]];
    *y = *y ? *y : features[*x != features[1]];
}

void draw_map(Figure *figure, const Table *table) {
    const Column *across = NULL, *up = NULL, *shown = sole_column(table, figure->settings->value);
    choose_axes(table, figure->settings, &across, &up);
    shown = shown ? shown : needed_column(table, ".pred", NAME_THE_VALUE);
    size_t n = 0, *rows = complete_rows(table, figure->settings,
                                        (const Column *[]){across, up, shown, NULL}, &n);
    double *x = drawn_numbers(across, rows, n), *y = drawn_numbers(up, rows, n);
    double *value = drawn_numbers(shown, rows, n);
    figure_describe(figure, NULL, across->name, up->name);
    figure->color.label = shown->name;
    add_points_or_cells(figure, (Layer){SHADES, n, .columns = {x, y, value}});
    // Ranges of a like length are taken to be in one unit.
    const double shape = extent_length(figure->x.extent) / extent_length(figure->y.extent);
    figure->has_equal_units = shape > 0.4 && shape < 2.5;
    FREE(value);
    FREE(y);
    FREE(x);
    FREE(rows);
}
