// Which rows each member of an ensemble is kept from, so that they stand to the rest as new rows
// will: a fifth of the rows or of the groups, or one of the latest fifths of the time.
#pragma once

#include "gp/auto/sample.h"

typedef struct {
    size_t count, *rows;
} RowList;

typedef struct {
    RowList held_out; // never a set that recurs: see repeats.h
    RowList searched; // all the others
    RowList fitted;   // those of them that the held-out rows may be predicted from
} Trial;

size_t trial_count(const Sample *sample);
Trial trial_new(const Sample *sample, size_t k); // k counts round and round
void trial_free(Trial *trial);
