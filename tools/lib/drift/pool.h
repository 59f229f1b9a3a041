// The old rows and then the new ones, in the columns that both have. A column is read in the same
// way whichever table a row is in, so that the reading cannot pass for a change.
#pragma once

#include "drift/options.h"

typedef enum { OLD, NEW_ROWS, SIDES } Side;

typedef struct {
    const Column *of[SIDES];
    bool is_category;
    const char *date_format; // or NULL
    size_t stray[SIDES];     // one past the first row with text among numbers or dates, or 0
} Feature;

typedef struct {
    size_t rows[SIDES], count;
    Feature *features;
    size_t *group[SIDES], *time[SIDES]; // codes; at most one of the two kinds is there
} Pool;

Pool pool_new(const Table *old, const Table *new, const DriftSettings *settings);
void pool_free(Pool *pool);

static inline size_t pool_rows(const Pool *pool) {
    return pool->rows[OLD] + pool->rows[NEW_ROWS];
}

static inline size_t first_row_of(const Pool *pool, Side side) {
    return side == OLD ? 0 : pool->rows[OLD];
}

// The levels of a number or a date.
enum { HAS_VALUE, IS_GAP, IS_STRAY_TEXT, QUANTITY_LEVELS };

// A feature in all the pool's rows. A category has no values, and its gaps are a level.
typedef struct {
    double *value;
    size_t *level, levels;
} Cells;

Cells cells_of(const Pool *pool, size_t d); // of that feature
void cells_free(Cells *cells);
void warn_of_strays(const Pool *pool); // that cells_of met
