// One column as a colour over two others.
#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "plot/kinds.h"

enum { MOST_PIXELS_PER_SIDE = 400, MOST_CELLS_PER_POINT = 5 };

// The distinct values of one coordinate.
typedef struct {
    size_t count;
    double *at;
    double step; // if they lie on an even lattice, and else 0
} GridAxis;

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

static GridAxis grid_axis_of(Figure *figure, const double *values, size_t n) {
    double *at = figure_own(figure, sorted_copy(values, n));
    const size_t count = drop_repeats(at, n);
    return (GridAxis){.count = count, .at = at, .step = even_step(at, count)};
}

// The outer cells reach as far outward as inward.
static Extent grid_extent(GridAxis axis) {
    const double *last = axis.at + axis.count - 1;
    return (Extent){axis.at[0] - (axis.step ? axis.step : axis.at[1] - axis.at[0]) / 2,
                    *last + (axis.step ? axis.step : *last - last[-1]) / 2};
}

// The cell that covers a place, or ABSENT in a lattice's gap.
static size_t cell_at(GridAxis axis, double place) {
    size_t k = min_size(count_below(axis.at, axis.count, place), axis.count - 1);
    k -= k > 0 && place - axis.at[k - 1] < axis.at[k] - place;
    return axis.step && fabs(place - axis.at[k]) > 0.6 * axis.step ? ABSENT : k;
}

// The values row by row, with NaN in the gaps. NULL if the points are no grid.
static double *grid_values(Figure *figure, GridAxis across, GridAxis up, size_t n, const double *x,
                           const double *y, const double *value) {
    const size_t cells = across.count * up.count;
    if (min_size(across.count, up.count) < 2 || 2 * n < 3 * max_size(across.count, up.count) ||
        cells > MOST_CELLS_PER_POINT * n)
        return NULL;
    double *grid = figure_own(figure, filled(cells, NAN));
    for (size_t k = 0; k < n; k++) {
        double *slot = &grid[cell_at(up, y[k]) * across.count + cell_at(across, x[k])];
        if (!isnan(*slot) && *slot != value[k])
            return NULL;
        *slot = value[k];
    }
    return grid;
}

// A picture has a pixel for each cell if it can. Text needs one for each character, or has holes.
static size_t pixels_along(const Figure *figure, GridAxis axis) {
    if (figure_is_text(figure))
        return figure->settings->columns;
    return axis.step ? (size_t)fmin(MOST_PIXELS_PER_SIDE,
                                    round(extent_length(grid_extent(axis)) / axis.step))
                     : MOST_PIXELS_PER_SIDE;
}

static double pixel_center(Extent extent, size_t pixel, size_t pixels) {
    return extent.low + extent_length(extent) * ((double)pixel + 0.5) / (double)pixels;
}

static void add_heat_map(Figure *figure, GridAxis across, GridAxis up, const double *grid) {
    const size_t width = pixels_along(figure, across), height = pixels_along(figure, up),
                 n = width * height;
    figure->x.extent = grid_extent(across);
    figure->y.extent = grid_extent(up);
    figure->x.is_tight = figure->y.is_tight = !figure_is_text(figure);
    double *x = figure_array(figure, n), *y = figure_array(figure, n);
    double *value = figure_array(figure, n);
    for (size_t k = 0; k < n; k++) {
        x[k] = pixel_center(figure->x.extent, k % width, width);
        y[k] = pixel_center(figure->y.extent, k / width, height);
        const size_t column = cell_at(across, x[k]), row = cell_at(up, y[k]);
        value[k] = column == ABSENT || row == ABSENT ? NAN : grid[row * across.count + column];
    }
    figure_add_colors(figure, HEAT_MAP, n, x, y, value);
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
    const Rows rows = complete_rows(figure, table, (const Column *[]){across, up, shown, NULL});
    const double *x = read_numbers(figure, across, rows), *y = read_numbers(figure, up, rows);
    const double *value = read_numbers(figure, shown, rows);
    figure_label(figure, NULL, across->name, up->name);
    figure->color.label = shown->name;
    const GridAxis xs = grid_axis_of(figure, x, rows.count),
                   ys = grid_axis_of(figure, y, rows.count);
    const double *grid = grid_values(figure, xs, ys, rows.count, x, y, value);
    if (grid)
        add_heat_map(figure, xs, ys, grid);
    else
        figure_add_colors(figure, COLORED_SCATTER, rows.count, x, y, value);
    // Axes of a similar length are taken to have the same unit.
    const double shape = extent_length(figure->x.extent) / extent_length(figure->y.extent);
    figure->has_equal_units = shape > 0.4 && shape < 2.5;
}
