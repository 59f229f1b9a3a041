// The one interface of every learner. Settings and fitted models are values, and nothing here is
// global, so a process can hold any number of them. A model sees only arrays.
#pragma once

#include "base/archive.h"
#include "base/report.h"
#include "base/status.h"
#include "model/diagnostics.h"
#include "model/prediction.h"

typedef enum {
    TASK_VALUES, // regression; if signed, on two labels as −1 and +1
    TASK_CLASSES,
    TASK_EITHER, // whichever the target holds
    TASK_COUNTS, // regression on targets of at least 0; it predicts the mean at an offset of 0
} TaskKind;

typedef struct {
    TaskKind kind;
    bool takes_many_classes;
    double power; // of the Tweedie loss, whose kind is counts; 0 under any other loss
    // A kernel, if there is one. The features that it leaves out are not read.
    const char *expression;
} Task;

// The names behind a model's arrays.
typedef struct {
    size_t p, classes; // no classes for regression, signed or not
    char **features, **labels;
    size_t *levels;   // optional: of each feature, as Data has them
    char *offset;     // the column, if a fit of counts has one
    bool is_exposure; // that column holds the exposure, and the offset is its logarithm
} Names;

void names_free(Names *names);

typedef struct ModelType ModelType;

typedef struct {
    const ModelType *type;
    void *state;
} Model;

// The cross-validation of one candidate's settings.
typedef struct {
    Prediction held_out;
    Status status; // of the earliest fold that failed
    size_t failed_fold;
    Model full_fit; // to all the rows, if that took no further pass over them; else empty
} Trial;

// A regularisation path: the fits for all values of one setting, from work that they share. It has
// `cross_validate`, `warm_start` or both. With the latter, neither need quite match separate fits.
typedef struct {
    size_t offset; // of that setting
    // Fits from where `last` ended: a model of the same rows, at a value no larger.
    Status (*warm_start)(const void *settings, const Data *data, const void *last, void *model);
    // Fills a trial for each value; no `values` means the one that is set. Returns false to leave
    // it to separate fits.
    bool (*cross_validate)(const void *settings, const Data *data, const Folds *folds,
                           const double *values, size_t count, Trial *trials);
    // Optional: whether that is too small to keep the threads busy, so that several paths may run
    // side by side. It must then give no message.
    bool (*is_small)(const void *settings, const Data *data);
} PathSolver;

struct ModelType {
    size_t settings_size, size;
    bool regresses, takes_weights, runs_on_ranks;
    bool takes_offset;     // when its task is counts
    bool takes_categories; // as codes, so its stage encodes text, gaps and dates for it
    bool needs_folds;      // it has no `fit`: its path solver's trials hold the models
    bool needs_no_scaling; // so a flat fit cannot be blamed on the scaling or the settings
    bool judges_outliers;  // by their residuals, so an outlying target needs no warning

    Task (*task)(const void *settings);
    // Optional: whether the features may stay on disk. It then predicts nothing but `pred`.
    bool (*runs_out_of_core)(const void *settings);
    // Optional: fills in the seed, and the defaults that depend on all the train rows.
    Status (*resolve)(void *settings, const Data *train, size_t seed);
    // The model starts zeroed, and can be released however the fit ends.
    Status (*fit)(const void *settings, const Data *data, void *model);
    Prediction (*predict)(const void *model, const double *x, size_t rows);
    void (*release)(void *model);

    // Optional: `pred` for the train rows, exactly as `predict` would give it, if the fit has
    // computed that anyway and the model predicts nothing else; otherwise NULL.
    const double *(*fitted)(const void *model);
    // Optional: each row's prediction from all the others, without fitting again for each.
    Status (*leave_out)(const void *settings, const Data *data, Trial *trial);

    void (*report)(const void *settings, const void *model, const Names *names, Report *report);
    // Warns of what may have hurt the fit, and returns whether it did.
    bool (*review)(const void *settings, const void *model, const Diagnostics *diagnostics);

    void (*store)(Archive *file, void *model, const Names *names);
    // Optional: readies a loaded model to predict, under the settings that apply to one, if any are
    // given.
    Status (*restore)(const void *settings, void *model);

    const void *without_sd; // optional: settings for `restore` that give up the sd, for speed

    const PathSolver *path_solver; // optional
    // Optional: whether folds had better run side by side, as a fit to these rows is too small for
    // all the threads, and needs little memory.
    bool (*runs_side_by_side)(const void *settings, const Data *data);

    // Optional: another type that the same tool and settings fit, where `wants_variant` says so.
    const ModelType *variant;
    bool (*wants_variant)(const void *settings);
};

const ModelType *model_type_for(const ModelType *type, const void *settings); // it, or its variant

// A fit's share of the progress bar, where its predictions follow it.
static const double FITTING_SHARE = 0.8;

Model model_new(const ModelType *type); // zeroed, to be loaded or fitted
// The settings have been resolved. Free the model even if it fails.
Status model_fit(const ModelType *type, const void *settings, const Data *data, Model *model);
Prediction model_predict(const Model *model, const double *x, size_t rows);
// The same, but it takes what it can from `fitted`. The train rows are among the rows of x, at
// these rising places.
Prediction model_predict_around(const Model *model, const double *x, size_t rows, const Data *train,
                                const size_t *places);
Prediction model_predict_out_of_core(const Model *model, const DiskMatrix *disk, size_t rows);
void model_free(Model *model);
