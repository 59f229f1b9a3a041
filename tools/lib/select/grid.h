// Every combination of some lists of values for a model's settings.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// The values to try for one field of a model's settings.
typedef struct {
    const char *name;  // in the grid's table and the report
    const char *label; // in messages
    size_t offset;
    bool is_count; // the field is a size_t, and not a double
    size_t count;
    const double *values;
    double least, most; // that the setting could take
} Axis;

// Its candidates are numbered with the last axis changing fastest. No axes make one candidate.
typedef struct {
    size_t count;
    Axis *axes;
} Grid;

size_t grid_size(const Grid *grid);
size_t grid_position(const Grid *grid, size_t candidate, size_t axis);
size_t grid_stride(const Grid *grid, size_t axis); // between neighbours along the axis
double grid_value(const Grid *grid, size_t candidate, size_t axis);
void grid_apply(const Grid *grid, size_t candidate, void *settings);

// From a score for each candidate, NaN where it could not be fitted.
void grid_write(const Grid *grid, const double *scores, const char *metric, FILE *file);
// Warns of an axis that makes no difference, and notes a best value at an edge.
void grid_review(const Grid *grid, const double *scores, size_t best);
