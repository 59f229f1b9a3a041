// Each kind of figure reads its columns from the table, and adds layers and labels.
#pragma once

#include "plot/columns.h"

typedef void Drawing(Figure *figure, const Table *table);

Drawing draw_predicted, draw_residuals;   // in errors.c
Drawing draw_reliability, draw_roc;       // in classifier.c
Drawing draw_importance, draw_scoreboard; // in ranking.c
Drawing draw_suggest;                     // in suggestions.c
Drawing draw_drift;                       // in changes.c
Drawing draw_band, draw_fan, draw_quantiles, draw_map, draw_effect, draw_reasons, draw_grid;
