// Running gnuplot.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Copies what the script draws to `out`, once all of it has been drawn. A failure ends the tool.
void gnuplot_run(FILE *script, FILE *out, bool is_text);
