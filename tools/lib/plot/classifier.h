// A classifier's results: its predictions, or a curve that `score` has made of them.
#pragma once

#include "plot/columns.h"
#include "plot/figure.h"
#include "score/scoring.h"

// Whether the table is a curve with that column. If it is not predictions either, this fails.
bool is_curve(const Table *table, const char *column);

const Column *curve_column(const Table *table, const char *name);
Series *curve_groups(const Table *table, const char *first); // by a column before its `first`

Scoring read_scoring(Figure *figure, const Table *table); // and names the positive label
