// The columns of an projected table whose text waits in a temporary file, to be read a batch at a
// time.
#pragma once

#include "table/table.h"

void spill_batch(const Table *projected, const Table *batch); // which has the input's columns

// Some rows of a table, with the text of its spilled columns as well as of those that it holds.
typedef struct {
    const Table *table;
    const size_t *rows; // the listed rows that lie in it, as its own
    size_t count;
    size_t before; // how many of the listed rows lie in earlier parts
} RowBatch;

typedef void RowBatchReader(void *context, const RowBatch *batch);

// Gives `read` each batch in turn. `rows` must rise. A table with nothing spilled is one batch.
void read_in_batches(const Table *table, const size_t *rows, size_t count, RowBatchReader *read,
                     void *context);
