#include "plot/plot.h"

#include "frame/rows.h"
#include "plot/kinds.h"

const char *const PLOT_NAMES[PLOT_KINDS + 1] = {
    "predicted",  "residuals", "band",    "fan",  "quantiles",  "map",     "reliability", "roc",
    "importance", "effect",    "reasons", "grid", "scoreboard", "suggest", "drift"};

const PlotSettings PLOT_DEFAULTS = {
    .kind = -1, .columns = 79, .lines = 24, .set = SET_NOT_CHOSEN, .top = 15, .bins = 10, .row = 1};

static Drawing *const DRAWINGS[PLOT_KINDS] = {
    draw_predicted, draw_residuals,   draw_band,       draw_fan,        draw_quantiles,
    draw_map,       draw_reliability, draw_roc,        draw_importance, draw_effect,
    draw_reasons,   draw_grid,        draw_scoreboard, draw_suggest,    draw_drift};

void plot_table(FILE *script, const Table *table, const PlotSettings *settings) {
    Figure figure = figure_open(script, settings);
    DRAWINGS[settings->kind](&figure, table);
    figure_write_page(&figure);
    figure_free(&figure);
}
