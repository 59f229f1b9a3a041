// The distinct values among some cells, in an order that does not depend on the rows' order.
#pragma once

#include "base/dictionary.h"
#include "table/table.h"

enum {
    MOST_CLASSES = 256,
    FEW_LEVELS = 20, // up to this many, text that resembles quantities may still be categories
};

typedef struct {
    size_t count;
    char **names; // rising: as numbers if all are, where 1 and 1.0 are one level; else as bytes
    size_t *code; // each cell's level, or ABSENT where it is missing
} Levels;

// Whether a label is known by its value. A long id is not, since a double would lose its last
// digits.
bool label_number(const char *text, double *value);

// Takes the cells one by one.
typedef struct {
    Dictionary seen;
    size_t cells, *code;
} LevelFinder;

LevelFinder level_finder_new(size_t cells);
void level_finder_add(LevelFinder *finder, const char *text);
Levels level_finder_close(LevelFinder *finder); // frees it

Levels levels_of(const char *const *texts, size_t count);
Levels column_levels(const Column *column, const size_t *rows, size_t count); // NULL rows: all
void levels_free(Levels *levels);
size_t count_levels(const Column *column);                // 0 if it is NULL
double *level_counts(const Levels *levels, size_t cells); // the cells at each level

bool labels_match(const char *a, const char *b);        // as numbers if both are, else as bytes
bool labels_nearly_match(const char *a, const char *b); // after text_fold

size_t find_label(const char *label, char *const *labels, size_t count); // or ABSENT

// Two names that nearly match, if there are any.
bool levels_look_alike(const Levels *levels, const char **first, const char **second);

// Fails unless the levels can be class labels: not too many, and no two that nearly match.
void levels_check_labels(const Levels *levels);

void count_value(ValueCounts *counts, const Column *column, size_t row);
ValueCounts count_values(const Column *column, const size_t *rows, size_t count);
