// A step is a stage as it is asked for: its type, and settings that have been parsed from its
// options. Fitting it gives a Stage. A tool has one step, and a recipe has several.
#pragma once

#include "pipeline/chain.h"
#include "stage/common_options.h"
#include "stage/learner.h"

typedef struct {
    const StageType *type;
    void *own;               // the settings of its type
    LearnerSettings learner; // around those, if the type has a model
    CommonSettings common;
    const char *report_path, *save_path, *load_path; // each may be NULL
    Options options;                                 // which fill all of the above
    size_t own_option_count;                         // they come first
    Option report_option[2];
} Step;

Step *step_new(const StageType *type); // at its defaults, and ready for options_parse
void step_check(Step *step);           // once it is parsed
void step_free(Step *step);

const void *step_settings(const Step *step); // as its type's methods take them
Recoder step_recoder(const Step *step);      // for the target of the table that it is to get

// What a fit is to leave beside its stage. Zeroed, that is nothing.
typedef struct {
    FILE *report, *grid;
    bool is_saved; // so that the stage keeps fingerprints of its table
} StepOutputs;

// Fits the stage, and applies it. The table has its roles, and has been through the recoder.
Stage step_fit(const Step *step, Table *table, StepOutputs outputs);

// The stage in `load_path`, ready to apply. A learner may come between a transform of its target
// and the undoing of that. The recoder learns how the stage's target was recoded.
Chain step_load(const Step *step, Recoder *recoder);
