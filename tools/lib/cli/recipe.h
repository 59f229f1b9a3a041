// The stages that `fit` is given, as the command lines of their tools.
#pragma once

#include "cli/words.h"

typedef struct {
    size_t count;
    Words *commands;
    const char *target, *positive; // as they were given, or NULL
} Recipe;

// From STAGE then STAGE..., with the options that `fit` itself was given for them. Bad usage ends
// the tool.
Recipe recipe_of(char *const *words, size_t count);
void recipe_free(Recipe *recipe);

// Runs it on the tool's input, writes the last stage's table, and saves all the stages as one.
void recipe_run(Recipe *recipe, const char *save_path);
