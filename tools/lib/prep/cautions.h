// The ways in which a new cell can be unlike its column's train cells, and how many are.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { NO_CAUTION, CELL_UNSEEN, CELL_MISSING, CELL_OUT_OF_RANGE, CAUTION_KINDS } Caution;
extern const char *const CAUTION_NAMES[CAUTION_KINDS];

// Of one column. Zeroed, it is empty.
typedef struct {
    size_t rows[CAUTION_KINDS];
    char *level; // the first that was unseen
} Cautions;

void cautions_add(Cautions *cautions, Caution caution, const char *text);
bool has_cautions(const Cautions *cautions);

// "2 rows have a missing value..., and 1 row has...". `range` is in words.
char *cautions_in_words(const Cautions *cautions, const char *range);
void cautions_free(Cautions *cautions);
