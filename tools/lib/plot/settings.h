// What a figure is to show, and in which medium.
#pragma once

#include "frame/labels.h"
#include "frame/recoding.h"
#include "frame/roles.h"
#include "frame/schema.h"

typedef enum { AS_TEXT, AS_PNG, AS_SVG } Medium;

enum { MOST_NAMED_ROWS = 200 };

typedef struct {
    int kind;
    Medium medium;
    size_t columns, lines;               // of text
    const char *title, *xlabel, *ylabel; // or NULL, for the kind's own
    int set;                             // or SET_NOT_CHOSEN, likewise
    NameList x, y, value;
    size_t top, bins;
    size_t row; // from 1
} PlotSettings;
