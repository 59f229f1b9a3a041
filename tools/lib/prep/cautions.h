// The ways in which a new cell can be unlike its column's train cells, and the warning about them.
#pragma once

#include "prep/encoding.h"

typedef enum { NO_CAUTION, CELL_UNSEEN, CELL_MISSING, CELL_OUT_OF_RANGE, CAUTION_KINDS } Caution;
extern const char *const CAUTION_NAMES[CAUTION_KINDS];
extern const char
    *const UNSEEN_OUTCOMES[]; // what each method makes of an unseen level, as a clause

// How many cells of one column are unusual in each way. Zeroed, none is.
typedef struct {
    size_t rows[CAUTION_KINDS];
    char *level; // the first that was unseen
} Cautions;

bool has_cautions(const Cautions *cautions);
void cautions_free(Cautions *cautions, size_t count); // an array of them

// "column 'x': 2 rows have a missing value..., and 1 row has...", and then `outcome`.
void warn_of_cautions(const char *name, const Encoding *encoding, const Cautions *cautions,
                      const char *outcome, Remedy remedy);
