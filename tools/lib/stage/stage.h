// The one interface of every step that is fitted: it is fitted on a table, applied to others, and
// saved. A stage is a value, and applying it changes only the table. The cells that it writes may
// point into it, so it must outlive the table's use.
#pragma once

#include "model/model.h"
#include "stage/target.h"

typedef struct Stage Stage;

typedef struct {
    size_t size; // of the state, which starts zeroed
    // Also applies the stage, since a fit has the table's numbers at hand.
    Status (*fit)(Stage *stage, const void *settings, Table *table, Report *report);
    // A table comes in batches. The tally is for what they show together; only `apply` is required.
    void *(*open_tally)(const Stage *stage);
    Status (*apply)(const Stage *stage, Table *batch, void *tally);
    void (*close_tally)(const Stage *stage, void *tally,
                        const Recoder *recoder); // reports, and frees it
    void (*store)(Archive *file, Stage *stage);
    Status (*restore)(Stage *stage, const void *settings); // optional: readies a loaded stage
    void (*release)(Stage *stage);                         // optional
} StageMethods;

typedef struct {
    const char *tool;
    const StageMethods *methods;
    const ModelType *model; // a learner's
} StageType;

struct Stage {
    StageType type;
    void *state;
    Recoding recoding; // a learner keeps how its target was recoded
};

// Free the stage however these end. The settings are those of its type, and a load needs none.
Status stage_fit(StageType type, const void *settings, Table *table, Report *report, Stage *stage);
Status stage_load(StageType type, const void *settings, const char *path, Stage *stage);
void stage_save(const Stage *stage, FILE *out);
void stage_free(Stage *stage);

// One table's way through a stage, a batch at a time.
typedef struct {
    const Stage *stage;
    Recoder *recoder;
    void *tally;
} Pass;

Pass pass_open(const Stage *stage, Recoder *recoder);
Status pass_apply(const Pass *pass, Table *batch);
void pass_close(Pass *pass); // may warn of the table as a whole, or refuse it

// The names of a stage's features. There is at least one.
void store_features(Archive *file, char ***names, size_t *count);
