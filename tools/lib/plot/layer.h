// One set of marks in a figure, and gnuplot's words for it.
#pragma once

#include "plot/settings.h"

#include <stdio.h>

// The first seven are Okabe and Ito's palette, which the colour-blind can tell apart.
typedef enum { BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK, GREY, PALE, WHITE } Color;

enum { MOST_SERIES = 21 }; // each with a look of its own

typedef enum {
    SCATTER,         // x, y: downsampled if they are many
    POINTS,          // x, y
    LINE,            // x, y
    DASHED_LINE,     // x, y
    BARS,            // x, y: from x = 0
    SPANS,           // y, from, to
    RIBBON,          // x, low, high
    Y_ERROR_BARS,    // x, low, high
    X_ERROR_BARS,    // y, low, high
    COLORED_SCATTER, // x, y, value
    HEAT_MAP,        // x, y, value: an even lattice, row by row
} Mark;

typedef struct {
    Color color;
    double tint;     // the share of white that is mixed in
    size_t series;   // which of several, from 1; if it is set, it picks the colour
    const char *key; // its text in the legend, or NULL
} Look;

typedef struct {
    Mark mark;
    size_t count;
    const double *columns[3]; // a row with a NaN is not drawn
    Look look;
} Layer;

// In text, these characters stand for colours, from the lowest value to the highest.
#define SHADE_RAMP ".:-=+*#@"

unsigned color_code(Color color);

const char *layer_axes(const Layer *layer); // a letter for each column: x, y, or c for the colour

// Writes the data block $dNUMBER, and returns how many rows it has.
size_t layer_write_data(FILE *out, const Layer *layer, size_t number, Medium medium);
char *layer_style(const Layer *layer, size_t rows, Medium medium); // from `using` on
