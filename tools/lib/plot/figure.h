// A figure as layers of marks. It finds its own ranges, key and size, for a picture or for text.
#pragma once

#include "base/message.h"
#include "plot/axis.h"
#include "plot/layer.h"

enum { MOST_X_NAMES = 9, MOST_Y_NAMES = 16 }; // of the categories on an axis

typedef struct {
    FILE *out;
    const PlotSettings *settings;
    const char *title;
    char note[80]; // follows the x label in brackets, even the user's
    Axis x, y, color;
    bool has_equal_units;
    bool is_list;      // it has a named row at each y, from the top down
    double name_width; // of the list's longest name, in letters
    size_t layers, keys, key_width;
    char *plot; // gnuplot's plot command, with a clause for each layer
    void **blocks;
    size_t block_count;
} Figure;

Figure figure_open(FILE *script, const PlotSettings *settings);
void figure_write_page(Figure *figure); // in page.c: the script's last part, after all layers
void figure_free(Figure *figure);

// The block is freed with the figure, and returned.
void *figure_own(Figure *figure, void *block);

static inline bool figure_is_text(const Figure *figure) {
    return figure->settings->medium == AS_TEXT;
}

// The user's own labels overrule these.
void figure_label(Figure *figure, const char *title, const char *xlabel, const char *ylabel);
void figure_note(Figure *figure, const char *format, ...) PRINTF_LIKE_AT(2);
// Categories stand at 0, 1, 2, ... Only some of many are named, but a list names them all.
void figure_name_categories(Figure *figure, Axis *axis, const char *const *names, size_t count);
void figure_list(Figure *figure, const char *const *names, size_t count);
size_t figure_name_room(const Figure *figure); // past which a name is cut short

// Each adds a layer, with the columns that layer.h gives for its mark.
void figure_add(Figure *figure, Mark mark, size_t n, const double *x, const double *y, Look look);
void figure_add_ranges(Figure *figure, Mark mark, size_t n, const double *at, const double *low,
                       const double *high, Look look);
void figure_add_band(Figure *figure, size_t n, const double *x, const double *low,
                     const double *high, Look look); // x must rise
void figure_add_colors(Figure *figure, Mark mark, size_t n, const double *x, const double *y,
                       const double *value);
void figure_add_level(Figure *figure, double y, Look look); // a line across what has been drawn
// The line y = x, which gives both axes that extent and equal units.
void figure_add_diagonal(Figure *figure, Extent extent, const char *key);
void figure_add_text(Figure *figure, double x, double y, const char *text, Color color);
void figure_add_text_after(Figure *figure, double x, double y, const char *text); // to its right
