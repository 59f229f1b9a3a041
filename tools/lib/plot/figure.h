// A figure as layers of marks. It finds its own ranges, key and size, for a picture or for text.
#pragma once

#include "plot/layer.h"
#include "plot/scale.h"

enum { NAMES_ACROSS = 9, NAMES_UP = 16 }; // the most places that are named on each axis

typedef struct {
    FILE *out;
    const PlotSettings *settings;
    const char *title;
    char remark[80]; // follows the x label, even the user's
    Scale x, y, color;
    bool has_equal_units;
    bool is_list;      // a named row at each y, from the top down
    double name_width; // of its longest name, in letters
    size_t layers, keys, key_width;
    char *plot; // the layers' clauses
} Figure;

Figure figure_open(FILE *script, const PlotSettings *settings);
void figure_free(Figure *figure);

static inline bool figure_is_text(const Figure *figure) {
    return figure->settings->medium == AS_TEXT;
}

void figure_describe(Figure *figure, const char *title, const char *xlabel, const char *ylabel);
// Names stand at 0, 1, 2, ... and only some of many are shown. A list shows them all.
void figure_name_places(Figure *figure, Scale *scale, const char *const *names, size_t count);
void figure_list(Figure *figure, const char *const *names, size_t count);
void figure_write_at(Figure *figure, double x, double y, const char *text, Color color);

void figure_add(Figure *figure, Layer layer);
void figure_add_level(Figure *figure, double y, Layer look); // a guide across what has been drawn
// The line y = x, which gives both axes that extent and one unit.
void figure_add_diagonal(Figure *figure, Extent extent, const char *key);
