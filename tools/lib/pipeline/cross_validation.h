// Cross-validation of a whole recipe, in which every step is fitted again for each fold.
#pragma once

#include "pipeline/recipe.h"

void require_refittable(const Recipe *recipe); // or else it is bad usage

// `fitted` is what the recipe made of a view of `input`. Its learners' out-of-fold columns, .cv and
// its kin, are replaced with those of the whole recipe. The folds are drawn as a learner's are.
void cross_validate_recipe(const Recipe *recipe, const Table *input, Table *fitted, size_t folds,
                           size_t seed);
