// The one driver of every learner. It turns the table into arrays, cross-validates, tunes, saves
// and writes the columns. A learner keeps its settings and one fitted model in its own file.
#pragma once

#include "base/report.h"
#include "cli/fitter.h"
#include "cli/hazards.h"

typedef enum {
    AIM_VALUES, // regression; with --signed, on two labels as −1 and +1
    AIM_CLASSES,
    AIM_EITHER, // classes if the target is text or has two values
} Aim;

typedef struct {
    Aim aim;
    bool takes_many_classes;
} Task;

typedef struct {
    Task (*task)(void); // called once the options are parsed, so it also checks them
    bool regresses, takes_weights, runs_on_ranks;

    void (*prepare)(const Data *train); // optional: defaults that depend on the train rows
    void (*fit)(const Data *data);
    void (*review)(const Survey *survey); // optional: warnings about the final fit
    Prediction (*predict)(const double *x, size_t rows);
    void (*report)(Report *report, const Schema *schema);
    void (*store)(Archive *file, const Schema *schema);
    void (*release)(void);

    // Optional: out-of-fold predictions for all values of the option `swept` at once, a row of n
    // for each. No `values` means the one that is set. Returns false to leave it to separate fits.
    const char *swept;
    bool (*sweep)(const Data *data, const Folds *folds, const double *values, size_t count,
                  double *out);
} Learner;

extern size_t learner_seed; // --seed

int learner_main(Tool *tool, const Learner *learner, int argc, char **argv);
