// The stages that `fit` is given, as the command lines of their tools.
#pragma once

#include "cli/words.h"

typedef struct {
    size_t count;
    Words *commands;
    const char *target, *positive; // as they were given, or NULL
    bool learns;                   // a stage is a learner
} Recipe;

// From STAGE then STAGE..., with the options that `fit` itself was given for them. Bad usage ends
// the tool.
Recipe recipe_of(char *const *words, size_t count);
void recipe_free(Recipe *recipe);

// The value of an option among a stage's words, or NULL. The last counts, as it will for the stage.
const char *stage_option(const Words *command, const char *flag);
