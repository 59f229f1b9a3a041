// The one interface of every step that is fitted: it is fitted on a table, applied to others, and
// saved. A stage is a value, and applying it changes only the table.
#pragma once

#include "frame/labels.h"
#include "frame/recoding.h"
#include "frame/schema.h"
#include "model/model.h"
#include "stage/fingerprint.h"
#include "stage/options.h"
#include "table/projected.h"

typedef struct Stage Stage;
typedef struct Encoder Encoder; // see encoder.h

// What a stage does in a chain.
typedef enum {
    PREPARES, // the features
    RESCALES, // the target, and perhaps the predictions
    LEARNS,
    BLENDS,
    CALIBRATES,
    DECIDES, // which leaves the predictions as they are
} Part;

typedef struct {
    Part part;
    size_t size; // of the state, which starts zeroed
    // Also applies the stage, since a fit has the table's numbers at hand.
    Status (*fit)(Stage *stage, const void *settings, Table *table, Report *report);
    // Optional: what `fit` needs of a long table, or NULL if under these settings it needs it all.
    ColumnProjection *(*projection)(const ModelType *model, const void *settings);
    // A table comes in batches. The tally is for what they show together; only `apply` is required,
    // and it may be given none. Closing reports on it, and frees it.
    void *(*open_tally)(const Stage *stage);
    Status (*apply)(const Stage *stage, Table *batch, void *tally);
    void (*close_tally)(const Stage *stage, void *tally);
    Names (*names)(const Stage *stage);            // if it reads features
    const Encoder *(*encoder)(const Stage *stage); // optional: of those features, or NULL
    void (*store)(Archive *file, Stage *stage);
    Status (*restore)(Stage *stage, const void *settings); // optional: readies a loaded stage
    void (*release)(Stage *stage);                         // optional
} StageMethods;

enum { MOST_OPTION_GROUPS = 4 };

typedef struct {
    const char *tool;
    const StageMethods *methods;
    const ModelType *model; // a learner's

    // Its settings, which for a learner are its model's, and the options that fill them.
    size_t settings_size; // unless it is a learner, whose model has that
    const void *defaults; // or NULL, for zeros
    OptionGroup options[MOST_OPTION_GROUPS + 1];
    // Optional: refuses options that do not go together, and completes the settings.
    void (*check)(const Options *given, void *settings);
    const char *report_help; // what its report holds, if it has one and is not a learner
} StageType;

struct Stage {
    const StageType *type;
    void *state;
    Recoding recoding;         // a learner, or platt, keeps how it recoded the target
    Fingerprint input, output; // of the table that it was fitted on, if it is to be saved
};

static inline Part part_of(const Stage *stage) {
    return stage->type->methods->part;
}

// Free the stage however it ends. The settings are those of its type.
Status stage_fit(const StageType *type, const void *settings, Table *table, Report *report,
                 Stage *stage);
uint64_t stage_save(const Stage *stage, FILE *out); // returns its checksum
Stage stage_read(const StageType *type, Archive *block);
Status stage_restore(Stage *stage, const void *settings); // once read; there need be no settings
void stage_free(Stage *stage);

Names stage_names(const Stage *stage); // a view of the features that it reads, and of its labels
const Encoder *
stage_encoder(const Stage *stage); // of those features; NULL if it takes them as numbers

// The names of a stage's features. There is at least one.
void store_features(Archive *file, char ***names, size_t *count);
void store_labels(Archive *file, Names *names); // none, or at least two
