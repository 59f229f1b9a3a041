// The table of metrics, or of a curve, that a table of predictions earns.
#pragma once

#include "score/settings.h"

#include <stdio.h>

// `rival` is NULL, or another model's table of the same rows, whose metrics are subtracted.
// Nothing is written until all the input has been checked. A projected table is left without its
// cells.
void score_table(FILE *out, Table *table, Table *rival, const ScoreSettings *settings);
