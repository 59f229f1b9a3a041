// The settings that may be tried. A setting is a point of the unit cube, with an axis for each
// factor. An axis of whole numbers or of levels is cut into cells, and each stands at a point in
// its own.
#pragma once

#include "frame/roles.h"

typedef struct {
    char *name;
    double low, high;
    bool is_log, is_whole;
    size_t level_count; // 0 for a range of numbers
    char **levels;
    bool is_ordered; // as all are but levels that are not numbers
} Factor;

typedef struct {
    size_t count;
    Factor *factors;
} Space;

Space space_parse(NameList ranges); // a fault is bad usage
// For a list of candidates: each column's span or its levels. Columns that the `runs` lack are
// passed over, unless there are no runs.
Space space_of_candidates(const Table *candidates, const Table *runs);
void space_free(Space *space);

// Moves a coordinate to that of the nearest value that could be written.
double factor_snap(const Factor *factor, double coordinate);
double factor_size(const Factor *factor); // how many values it has, or infinity

// A table's rows as points. One outside a range, or with a level that is not listed, has a
// coordinate outside 0 to 1. `what` names the table in messages.
double *space_points(const Space *space, const Table *table, const char *what);
Table *space_table(const Space *space, const double *points, size_t count); // the other way
bool space_holds(const Space *space, const double *point);
