// The course of every tool that fits: fit on the table and apply to it, or load and stream.
#pragma once

#include "cli/tool.h"
#include "stage/model_file.h"
#include "table/table.h"

typedef struct {
    void (*fit)(const Table *table);
    void (*apply)(Table *table); // to the fitted table, or to each batch
    void (*store)(Archive *file);
    void (*release)(void);  // optional
    void (*conclude)(void); // optional; after a loaded model's last batch
} Fitter;

void fitter_start(Tool *tool, int argc, char **argv); // tool_start, with --save and --load
int fitter_run(const Tool *tool, const Fitter *fitter);

// The names of a model's features. There is at least one.
void store_features(Archive *file, char ***names, size_t *count);
