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
    bool is_name;    // it only tells the candidates apart, and the model does not see it
} Factor;

typedef struct {
    size_t count;
    Factor *factors;
    bool has_no_limits; // as it only spans some candidates
} Space;

void space_add(Space *space, Factor factor); // and keeps it
void factor_free(Factor *factor);
void space_free(Space *space);
size_t space_settings(const Space *space); // its factors that are no names

double factor_size(const Factor *factor); // how many values it has, or infinity
double factor_coordinate(const Factor *factor, double value);
double factor_value(const Factor *factor, double coordinate);
size_t factor_level(const Factor *factor, double coordinate);
double middle_of_level(const Factor *factor, size_t level);
// Moves a coordinate to that of the nearest value that could be written.
double factor_snap(const Factor *factor, double coordinate);
// The first factor by which the point may not be tried, or NULL.
const Factor *factor_against(const Space *space, const double *point);

// In ranges.c. A fault is bad usage.
Space space_parse(NameList ranges);

// In candidates.c. It adds the columns that the runs have too, or all if those have no columns; but
// to a space of ranges, only names.
void space_add_candidates(Space *space, const Table *candidates, const Table *runs);

// In points.c. `what` names the table in messages.
double *space_points(const Space *space, const Table *table, const char *what);
Table *space_table(const Space *space, const double *points, size_t count);
const Column *factor_column(const Factor *factor, const Table *table); // or NULL
