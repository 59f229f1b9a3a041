// What the target means: whether it holds classes, and which class is positive. Every tool asks
// here.
#pragma once

#include "cli/model_file.h"
#include "cli/options.h"
#include "table/levels.h"

extern const Option TARGET_OPTIONS[];

Column *target_column(const Table *table);

// The rule: a target holds classes if it is mostly text, or has two values.
bool target_has_classes(Census census);

// Of two labels in the order of levels.h, the second is positive.
static inline double target_sign(size_t level) {
    return level == 1 ? 1 : -1;
}

// --positive recodes .y to 1 and 0.
const char *target_positive(void); // the label, or NULL
void target_recode(Table *table);  // a table, or each batch of one
void target_conclude(void);        // after the last batch; fails if no row had the label
bool target_was_reversed(void); // the label is the lesser of two, which a learner takes as negative

// A saved model keeps its --positive, and recodes as it did unless it is given another.
void target_store(ModelFile *file);
