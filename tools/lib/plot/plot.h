// From a table to the gnuplot script that draws it.
#pragma once

#include "plot/settings.h"

#include <stdio.h>

enum {
    PLOT_PREDICTED,
    PLOT_RESIDUALS,
    PLOT_BAND,
    PLOT_FAN,
    PLOT_QUANTILES,
    PLOT_MAP,
    PLOT_RELIABILITY,
    PLOT_ROC,
    PLOT_IMPORTANCE,
    PLOT_EFFECT,
    PLOT_REASONS,
    PLOT_GRID,
    PLOT_SCOREBOARD,
    PLOT_SUGGEST,
    PLOT_DRIFT,
    PLOT_KINDS
};

extern const char *const PLOT_NAMES[];
extern const PlotSettings PLOT_DEFAULTS;

// The script holds its own data, and draws to gnuplot's stdout.
void plot_table(FILE *script, const Table *table, const PlotSettings *settings);
