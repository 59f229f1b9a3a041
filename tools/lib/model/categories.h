// The categories whose target means trees can use: single features, and pairs of them.
#pragma once

#include "base/archive.h"
#include "data/data.h"

// A pair's levels are the combinations that train rows had.
typedef struct {
    size_t first, second; // features; the same one twice for a single
    size_t levels;
    // Of a pair, in rising order: the codes of its two features in each level.
    uint32_t *first_codes, *second_codes;
} Category;

static inline bool is_pair(const Category *category) {
    return category->first != category->second;
}

// The features of at least `fewest_levels`, and then the pairs that tell most about the target
// beyond what their features tell apart.
Category *categories_choose(const Data *data, size_t fewest_levels, size_t *count);

// Of a row of features. It is `levels` for one that no train row had.
size_t category_level(const Category *category, const double *row);
size_t *category_levels(const Category *category, const Data *data); // of each train row

void category_store(Archive *file, Category *category, size_t p);
void category_free(Category *category);
