// The binned columns that a bag's trees split on. Each feature has one: a number's bins, or a
// category's commonest levels. Then come some ratios of numbers. Last, categories of many levels
// and some pairs of categories add their target means and their counts.
#pragma once

#include "model/categories.h"
#include "model/decision_tree.h"
#include "model/ratios.h"
#include "model/tree_settings.h"
#include "numeric/cuts.h"
#include "numeric/quick_random.h"

typedef struct {
    size_t named_levels; // of a category, those that have a bin each; 0 for a number
    Cuts cuts;           // of a number
} FeatureBins;

typedef struct {
    Category category;
    uint32_t *bins; // a row of target_means_width for each level, and last for an unseen one
} EncodedCategory;

typedef struct {
    size_t p, classes, ratio_count, encoded_count;
    Ratio *ratios;
    FeatureBins *features; // and then the ratios
    EncodedCategory *encoded;
} TreeColumns;

size_t tree_columns_count(const TreeColumns *columns);
// Fills the bins of new rows.
void tree_columns_bin(const TreeColumns *columns, const double *x, const BinnedRows *binned);
void tree_columns_store(Archive *file, TreeColumns *columns, size_t p, size_t classes);
void tree_columns_free(TreeColumns *columns);

// The train rows in those columns. Their target means are not those of new rows, since none may
// depend on the row's own target, or on a held-out one.
typedef struct {
    const Data *data;
    const Folds *folds;
    TreeColumns *columns;
    size_t most_bins, seed;
    ColumnShape *shapes;
    BinnedRows binned;
    size_t **levels; // of each row, for each encoded category
    Cuts *cuts;      // of each column that those add
} TrainColumns;

// Also fills `columns`, which outlives the result.
TrainColumns train_columns_new(TreeColumns *columns, const Data *data, const Folds *folds,
                               const TreeSettings *settings);
// The bins of some rows. The first of them are those of `fitted`, and alone give the target means.
BinnedRows train_columns_of(const TrainColumns *train, const size_t *rows, size_t count,
                            const Data *fitted, QuickRandom *random);
void train_columns_free(TrainColumns *train);
