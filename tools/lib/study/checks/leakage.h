// Target leakage: columns that give the target away, as those do that are recorded after it.
#pragma once

#include "study/checks/quick_data.h"
#include "study/checks/split_keys.h"
#include "study/run/words.h"

typedef struct {
    Words columns;
    Words reasons; // for each, the rest of a sentence that starts with its name
} Leaks;

Leaks find_leaks(const CheckInput *input, const SplitKeys *keys); // an evident time is never one

// The rest is for the two searches, in value_leaks.c and class_leaks.c.
enum { FEWEST_ROWS_FOR_LEAK = 20 };

typedef struct {
    const CheckInput *input;
    const size_t *rows;
    QuickData data;
    Levels classes, groups; // either may be empty
    bool is_by_time;
} LeakSearch;

LeakSearch leak_search_new(const CheckInput *input, const size_t *rows, size_t count);
void leak_search_free(LeakSearch *search);

void find_value_leaks(const LeakSearch *search, Leaks *leaks);
void find_class_leaks(const LeakSearch *search, Leaks *leaks);

void leaks_add(Leaks *leaks, const QuickFeature *feature, const char *reason); // unless it is there
double mode_of(const QuickFeature *feature, size_t rows); // often a 0 that stands for "none"

// The share of the target's variance that the quick learner leaves unexplained, with some features.
typedef enum { ONLY_THE_LEAKS, ONLY_THE_REST, ALL_FEATURES } FeatureSet;
double unexplained_by(const LeakSearch *search, const Leaks *leaks, FeatureSet used);
