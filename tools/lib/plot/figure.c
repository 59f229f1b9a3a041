#include "plot/figure.h"

#include "base/memory.h"
#include "base/text.h"
#include "plot/quote.h"

enum { NAME_WIDTH = 32, KEY_WIDTH = 40 };

Figure figure_open(FILE *script, const PlotSettings *settings) {
    fputs("set encoding utf8\n", script);
    return (Figure){script,
                    settings,
                    .x = {"x", .extent = NO_EXTENT},
                    .y = {"y", .extent = NO_EXTENT},
                    .color = {"cb", .extent = NO_EXTENT, .is_tight = true},
                    .plot = text_copy("plot ")};
}

void figure_describe(Figure *figure, const char *title, const char *xlabel, const char *ylabel) {
    const PlotSettings *given = figure->settings;
    figure->title = given->title ? given->title : title;
    figure->x.label = given->xlabel ? given->xlabel : xlabel;
    figure->y.label = given->ylabel ? given->ylabel : ylabel;
}

static size_t name_room(const Figure *figure) {
    return figure_is_text(figure) ? figure->settings->columns / 3 : NAME_WIDTH;
}

void figure_name_places(Figure *figure, Scale *scale, const char *const *names, size_t count) {
    const size_t most = figure->is_list ? count : scale == &figure->x ? NAMES_ACROSS : NAMES_UP;
    fprintf(figure->out, "set %stics (", scale->name);
    for (size_t k = 0; k < count; k += (count + most - 1) / most) {
        fputs(k > 0 ? ", " : "", figure->out);
        write_quoted_tick(figure->out, figure->settings->medium, names[k], name_room(figure));
        fprintf(figure->out, " %zu", k);
    }
    fputs(")\n", figure->out);
    scale->places = count;
    scale->extent = (Extent){-0.5, (double)count - 0.5};
    scale->is_tight = true;
}

void figure_list(Figure *figure, const char *const *names, size_t count) {
    figure->is_list = true;
    for (size_t k = 0; k < count; k++)
        figure->name_width = fmax(figure->name_width, drawn_width(names[k], name_room(figure)));
    figure_name_places(figure, &figure->y, names, count);
}

void figure_write_at(Figure *figure, double x, double y, const char *text, Color color) {
    fputs("set label ", figure->out);
    write_quoted(figure->out, figure->settings->medium, text, NAME_WIDTH);
    fprintf(figure->out, " at %.17e, %.17e center front tc rgb '#%06X'\n", x, y, color_code(color));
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

void figure_add(Figure *figure, Layer layer) {
    const Medium medium = figure->settings->medium;
    const size_t number = figure->layers,
                 rows = layer_write_data(figure->out, &layer, number, medium);
    if (rows == 0)
        return;
    const char *axes = layer_axes(&layer);
    for (size_t c = 0; axes[c]; c++) {
        Scale *scale = axes[c] == 'x' ? &figure->x : axes[c] == 'y' ? &figure->y : &figure->color;
        scale->extent = extent_with(scale->extent, layer.columns[c], layer.count);
    }
    write_key_entry(figure, layer.key);
    char *style = layer_style(&layer, rows, medium);
    text_extend(&figure->plot, "%s$d%zu %s title key%zu", number > 0 ? ", \\\n    " : "", number,
                style, number);
    figure->layers++;
    FREE(style);
}

void figure_add_level(Figure *figure, double y, Layer look) {
    const Extent across = extent_widened(figure->x.extent, 0);
    figure_add(figure, (Layer){GUIDE,
                               2,
                               {(double[]){across.low, across.high}, (double[]){y, y}},
                               look.color,
                               look.series,
                               look.key});
}

void figure_add_diagonal(Figure *figure, Extent extent, const char *key) {
    extent = extent_widened(extent, 0);
    const double ends[] = {extent.low, extent.high};
    figure_add(figure, (Layer){GUIDE, 2, {ends, ends}, GREY, .key = key});
    figure->has_equal_units = true;
}

void figure_free(Figure *figure) {
    FREE(figure->plot);
}
