// A recipe is a list of steps, such as "encode then gp --cv 5 then conformal". It is a value: it is
// parsed once, and can be fitted to any number of tables.
#pragma once

#include "pipeline/step.h"

typedef struct {
    size_t count;
    Step **steps;
    RoleNames roles;      // of the table's columns, before the first step
    const char *positive; // the label that .y is recoded to 1 for, or NULL
    // Optional: called before each step is fitted, for a program to heed its common settings.
    void (*before_step)(const Step *step);
} Recipe;

// From the words STAGE [OPTION]... then STAGE..., and the settings that hold for the whole. The
// recipe borrows from both. Bad usage fails, under the name of the stage at fault.
Recipe recipe_parse(char *const *words, size_t count, const CommonSettings *common);
void recipe_free(Recipe *recipe);

// Fits the steps in turn, which leaves the table as a pipe of their tools would write it. `outputs`
// has an entry for each step, or is NULL.
Chain recipe_fit(const Recipe *recipe, Table *table, const StepOutputs *outputs);
