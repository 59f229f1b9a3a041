// Stages in a row, as one model file holds them, and a table's way through them.
#pragma once

#include "frame/labels.h"
#include "stage/model_file.h"
#include "stage/stage.h"

typedef struct {
    size_t count;
    Stage *stages;
    TypedTarget target;
    size_t bundled; // how many stages, from the first, were listed
} Chain;

// `type_of` knows the tools that the caller takes, and fails for another. Each stage must then be
// restored.
typedef const StageType *TypeFinder(const char *tool, const char *path);
Chain chain_read(const char *path, TypeFinder *type_of);
Chain chain_adopt_file(ModelFile file, TypeFinder *type_of); // which it frees
// Writes the target and the stages as one file, which lists them. So it cannot lose one unseen, as
// files that are joined by cat can.
void chain_save(const Chain *chain, FILE *out);
// The same, for stages that are in those files.
void chain_bundle(FILE *out, const TypedTarget *target, char *const *paths, size_t count);
void chain_free(Chain *chain);

const Stage *last_of_part(const Chain *chain, Part part); // or NULL

// A table comes a batch at a time.
typedef struct {
    const Chain *chain;
    void **tallies;
} Pass;

Pass pass_open(const Chain *chain);
Status pass_apply(const Pass *pass, Table *batch);
// May warn of the table as a whole, or refuse it.
void pass_close(Pass *pass);

Status chain_apply(const Chain *chain, Table *table); // with no warnings
