// The table of the runs so far, as points.
#pragma once

#include "suggest/seeking.h"

typedef struct {
    PointList finished, pending;
    double *results; // with any penalty for a failed run softened
    size_t *rows;    // of the table, for the finished
    bool *may_lead;  // whether each of those may be tried, and did not fail
    double brink;    // halfway from the poorest ordinary result to the penalties, or NaN for none
} Runs;

// The table may have no rows, or no columns either.
Runs runs_of(const Table *table, const Space *space, bool maximizes);
bool has_leader(const Runs *runs); // whether any may
void runs_free(Runs *runs);
