// Tables whose truth is known.
#pragma once

#include "table/table.h"

enum { SYNTH_BLOBS, SYNTH_MOONS, SYNTH_FRIEDMAN, SYNTH_SINE, SYNTH_GRID, SYNTH_REDRAW };

typedef struct {
    int kind;              // −1 until it is chosen
    size_t rows, features; // SIZE_MAX for the kind's own
    double noise;          // NaN for the kind's own
    double from, to;       // the ends of a grid
    size_t seed;
} SynthSettings;

extern const SynthSettings SYNTH_DEFAULTS;

// These four are for every kind but SYNTH_REDRAW. The last three take completed settings.
SynthSettings synth_completed(SynthSettings settings); // with the kind's own for what is unset
bool synth_allows_features(const SynthSettings *settings);
bool synth_has_enough_rows(const SynthSettings *settings); // a grid needs two points on each side
Table *synth_table(const SynthSettings *settings);

// Takes .prob as the true .eta, and draws .y afresh.
void synth_redraw(Table *table, size_t seed);
