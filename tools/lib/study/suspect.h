// A column by which rows may depend on each other, and what was measured of it.
#pragma once

#include "table/levels.h"

typedef struct {
    const Column *column;
    char *name; // as the user knows it
    bool is_time;
    size_t count; // of times or groups
    size_t *code; // each row's. One with no group is alone; for one with no time, see clock_of.
    size_t gaps;

    bool is_plain;    // plainly a clock or an id, so it need not be told from a measurement
    bool is_calendar; // dates or years
    bool is_sorted;   // the table is in its order, or the reverse
    bool is_in_runs;  // each group's rows follow each other
    bool has_fractions;
    bool is_mere_order; // only its order speaks for a clock
    bool is_category;   // new rows will have the same values, so it is measured but not respected

    // structure.c
    double random_error, respectful_error; // NaN if the rows were too few
    bool matters, stays_a_feature;
} Suspect;

Suspect suspect_of(const Column *column, bool is_time, size_t rows);
void suspect_free(Suspect *suspect);
bool keep_suspect_if(bool is_wanted, Suspect *suspect); // or frees it; returns is_wanted
