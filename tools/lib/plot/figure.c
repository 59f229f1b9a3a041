#include "plot/figure.h"

#include "base/memory.h"
#include "base/text.h"
#include "plot/quote.h"

#include <stdarg.h>

enum { NAME_WIDTH = 32, KEY_WIDTH = 40 };

Figure figure_open(FILE *script, const PlotSettings *settings) {
    fputs("set encoding utf8\n", script);
    return (Figure){.out = script,
                    .settings = settings,
                    .x = {.name = "x", .extent = NO_EXTENT},
                    .y = {.name = "y", .extent = NO_EXTENT},
                    .color = {.name = "cb", .extent = NO_EXTENT, .is_tight = true},
                    .plot = text_copy("plot ")};
}

void figure_label(Figure *figure, const char *title, const char *xlabel, const char *ylabel) {
    const PlotSettings *given = figure->settings;
    figure->title = given->title ? given->title : title;
    figure->x.label = given->xlabel ? given->xlabel : xlabel;
    figure->y.label = given->ylabel ? given->ylabel : ylabel;
}

void figure_note(Figure *figure, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figure->note, sizeof figure->note, format, arguments);
    va_end(arguments);
}

size_t figure_name_room(const Figure *figure) {
    return figure_is_text(figure) ? figure->settings->columns / 3 : NAME_WIDTH;
}

void figure_name_categories(Figure *figure, Axis *axis, const char *const *names, size_t count) {
    const size_t most = figure->is_list ? count : axis == &figure->x ? MOST_X_NAMES : MOST_Y_NAMES;
    fprintf(figure->out, "set %stics (", axis->name);
    for (size_t k = 0; k < count; k += (count + most - 1) / most) {
        fputs(k > 0 ? ", " : "", figure->out);
        write_quoted_tick(figure->out, figure->settings->medium, names[k],
                          figure_name_room(figure));
        fprintf(figure->out, " %zu", k);
    }
    fputs(")\n", figure->out);
    axis->categories = count;
    axis->extent = (Extent){-0.5, (double)count - 0.5};
    axis->is_tight = true;
}

void figure_list(Figure *figure, const char *const *names, size_t count) {
    figure->is_list = true;
    for (size_t k = 0; k < count; k++)
        figure->name_width =
            fmax(figure->name_width, drawn_width(names[k], figure_name_room(figure)));
    figure_name_categories(figure, &figure->y, names, count);
}

static void write_text(Figure *figure, double x, double y, const char *text, const char *placing,
                       Color color) {
    fputs("set label ", figure->out);
    write_quoted(figure->out, figure->settings->medium, text, NAME_WIDTH);
    fprintf(figure->out, " at %.17e, %.17e %s front tc rgb '#%06X'\n", x, y, placing,
            color_code(color));
}

void figure_add_text(Figure *figure, double x, double y, const char *text, Color color) {
    write_text(figure, x, y, text, "center", color);
}

void figure_add_text_after(Figure *figure, double x, double y, const char *text) {
    write_text(figure, x, y, text,
               figure_is_text(figure) ? "left offset 2, 0" : "left offset 0.8, 0", INK);
}

static void write_key_entry(Figure *figure, const char *key) {
    fprintf(figure->out, "key%zu = ", figure->layers);
    write_quoted(figure->out, figure->settings->medium, key ? key : "", KEY_WIDTH);
    fputc('\n', figure->out);
    if (key) {
        figure->keys++;
        figure->key_width = max_size(figure->key_width, min_size(strlen(key), KEY_WIDTH));
    }
}

static void add_layer(Figure *figure, Layer layer) {
    const Medium medium = figure->settings->medium;
    const size_t number = figure->layers,
                 rows = layer_write_data(figure->out, &layer, number, medium);
    if (rows == 0)
        return;
    const char *axes = layer_axes(&layer);
    for (size_t c = 0; axes[c]; c++) {
        Axis *axis = axes[c] == 'x' ? &figure->x : axes[c] == 'y' ? &figure->y : &figure->color;
        axis->extent = extent_with(axis->extent, layer.columns[c], layer.count);
    }
    write_key_entry(figure, layer.look.key);
    char *style = layer_style(&layer, rows, medium);
    text_extend(&figure->plot, "%s$d%zu %s title key%zu", number > 0 ? ", \\\n    " : "", number,
                style, number);
    figure->layers++;
    FREE(style);
}

void figure_add(Figure *figure, Mark mark, size_t n, const double *x, const double *y, Look look) {
    add_layer(figure, (Layer){.mark = mark, .count = n, .columns = {x, y}, .look = look});
}

void figure_add_ranges(Figure *figure, Mark mark, size_t n, const double *at, const double *low,
                       const double *high, Look look) {
    add_layer(figure, (Layer){.mark = mark, .count = n, .columns = {at, low, high}, .look = look});
}

// Text has no fill that leaves the points legible, so there the band is its two edges.
void figure_add_band(Figure *figure, size_t n, const double *x, const double *low,
                     const double *high, Look look) {
    if (figure_is_text(figure)) {
        figure_add(figure, DASHED_LINE, n, x, low, (Look){.key = look.key});
        figure_add(figure, DASHED_LINE, n, x, high, (Look){0});
    } else {
        figure_add_ranges(figure, x[0] < x[n - 1] ? RIBBON : Y_ERROR_BARS, n, x, low, high, look);
    }
}

void figure_add_colors(Figure *figure, Mark mark, size_t n, const double *x, const double *y,
                       const double *value) {
    add_layer(figure, (Layer){.mark = mark, .count = n, .columns = {x, y, value}});
}

void figure_add_level(Figure *figure, double y, Look look) {
    const Extent x = extent_widened(figure->x.extent, 0);
    figure_add(figure, DASHED_LINE, 2, (double[]){x.low, x.high}, (double[]){y, y}, look);
}

void figure_add_diagonal(Figure *figure, Extent extent, const char *key) {
    extent = extent_widened(extent, 0);
    const double ends[] = {extent.low, extent.high};
    figure_add(figure, DASHED_LINE, 2, ends, ends, (Look){.color = GREY, .key = key});
    figure->has_equal_units = true;
}

void *figure_own(Figure *figure, void *block) {
    figure->blocks = RESIZE(void *, figure->blocks, figure->block_count + 1);
    return figure->blocks[figure->block_count++] = block;
}

void figure_free(Figure *figure) {
    for (size_t k = 0; k < figure->block_count; k++)
        FREE(figure->blocks[k]);
    FREE(figure->blocks);
    FREE(figure->plot);
}
