// The user's columns as the checks see them, before anything is encoded. No cell is refused here.
#pragma once

#include "table/levels.h"

// Whether it is a feature or was set aside, as against a column that the tools write.
bool is_users_column(const Column *column);
bool is_input_column(const Table *table, const Column *column); // likewise, and no copy by --keep
const char *users_name(const Column *column); // without the dots that set it aside
const Column *option_column(const Table *table, const char *flag, const char *name); // or NULL

// Of a sequence of numbers, less its NaNs.
typedef struct {
    double min, max;
    size_t rises, falls, distinct;
    size_t evenly_spaced; // distinct values that the next one follows by the usual step
    bool are_integers;
} SequenceStats;

SequenceStats sequence_stats(const double *values, size_t count);
double *distinct_values(const double *values, size_t count, size_t *distinct); // rising; no NaN

static inline bool is_monotone(const SequenceStats *stats) {
    return stats->rises == 0 || stats->falls == 0;
}

// Integers that fill over half of their range, as days and ids do and measurements need not.
static inline bool is_dense(const SequenceStats *stats) {
    return stats->are_integers && stats->max - stats->min < 2 * (double)stats->distinct;
}

typedef enum { HOLDS_NUMBERS, HOLDS_DATES, HOLDS_TEXT } Contents; // in most of its cells

Contents contents_of(const Column *column, const size_t *rows, size_t count,
                     const char *date_format);

typedef struct {
    const Column *column;
    const char *name; // as users_name gives it
    size_t rows;
    Contents contents;
    double *values; // numbers, or dates in seconds; NaN for any other cell. The caller frees them.
    SequenceStats stats;
} ParsedColumn;

// Of a list of rows. Dates are in ISO 8601, or in `date_format` if that is not NULL.
ParsedColumn parse_column(const Column *column, const size_t *rows, size_t count,
                          const char *date_format);
// The same without `stats`, which take two sorts.
ParsedColumn parse_values(const Column *column, const size_t *rows, size_t count,
                          const char *date_format);
