// Running a recipe on the tool's input.
#pragma once

#include "cli/recipe.h"

typedef struct {
    const char *save_path; // or NULL
    size_t folds;          // UNSET for no cross-validation
    size_t seed;
} RecipeSettings;

// Writes the last stage's table, and saves all the stages as one.
void recipe_run(Recipe *recipe, const RecipeSettings *settings);
