// One set of marks in a figure, and gnuplot's words for it.
#pragma once

#include "plot/settings.h"

#include <stdio.h>

// Okabe and Ito's, which the colour-blind can tell apart.
typedef enum { BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK, GREY, PALE, WHITE } Color;

enum { MOST_SERIES = 21 }; // each with a look of its own

typedef enum {
    CLOUD,    // x, y: thinned if they are many
    DOTS,     // x, y
    LINE,     // x, y
    GUIDE,    // x, y: a dashed line
    BARS,     // x, y: from x = 0
    RIBBON,   // x, low, high
    UPRIGHTS, // x, low, high
    SPREADS,  // y, low, high
    SHADES,   // x, y, value: a coloured cloud
    CELLS,    // x, y, value: an even lattice, row by row
} Mark;

typedef struct {
    Mark mark;
    size_t count;
    const double *columns[3]; // a row with a NaN is not drawn
    Color color;
    size_t series;   // or else which of several, from 1
    const char *key; // or NULL
} Layer;

// For text, from the lowest value to the highest.
#define SHADE_RAMP ".:-=+*#@"

unsigned color_code(Color color);

const char *layer_axes(const Layer *layer); // a letter for each column: x, y, or c for the colour

// Writes the data block $dNUMBER, and returns how many rows it has.
size_t layer_write_data(FILE *out, const Layer *layer, size_t number, Medium medium);
char *layer_style(const Layer *layer, size_t rows, Medium medium); // from `using` on
