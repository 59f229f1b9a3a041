// For each batch, the file has an Extent and then the cells, row by row, each with its NUL.
#include "table/spilled.h"

#include "base/memory.h"
#include "base/message.h"

#include <errno.h>
#include <string.h>

typedef struct {
    size_t rows, bytes;
} Extent;

// Copies the spilled cells to `text` unless that is NULL, and returns their size.
static size_t join_cells(const Table *projected, const Table *batch, char *text) {
    size_t bytes = 0;
    for (size_t i = 0; i < batch->rows; i++)
        for (size_t c = 0; c < projected->width; c++) {
            if (projected->columns[c]->need != NEEDS_SPILLING)
                continue;
            const char *typed = cell(batch->columns[c], i);
            const size_t size = strlen(typed) + 1;
            if (text)
                memcpy(text + bytes, typed, size);
            bytes += size;
        }
    return bytes;
}

void spill_batch(const Table *projected, const Table *batch) {
    const DiskMatrix *spilled = &projected->spilled;
    const Extent extent = {batch->rows, join_cells(projected, batch, NULL)};
    char *text = NEW(char, extent.bytes);
    join_cells(projected, batch, text);
    if (fwrite(&extent, sizeof extent, 1, spilled->file) != 1 ||
        fwrite(text, 1, extent.bytes, spilled->file) != extent.bytes || fflush(spilled->file) != 0)
        fail("cannot write %s: %s", spilled->name, strerror(errno));
    FREE(text);
}

static void read_back(const DiskMatrix *spilled, void *bytes, size_t size) {
    if (fread(bytes, 1, size, spilled->file) != size)
        fail("cannot read back %s: %s", spilled->name,
             ferror(spilled->file) ? strerror(errno) : "it ends early");
}

// The file's next batch, which starts at row `first`, under the names that the projected table has
// now.
static Table *next_batch(const Table *projected, size_t first) {
    const size_t width = projected->spilled.width;
    Extent extent = {0};
    read_back(&projected->spilled, &extent, sizeof extent);
    Table *batch = table_new(extent.rows);
    batch->lines = COPY(size_t, projected->lines + first, extent.rows);
    batch->bytes = NEW(char, extent.bytes);
    read_back(&projected->spilled, batch->bytes, extent.bytes);
    batch->cells = NEW(const char *, width *extent.rows);
    const char *text = batch->bytes;
    for (size_t k = 0; k < width * extent.rows; k++, text += strlen(text) + 1)
        batch->cells[k] = text;
    for (size_t c = 0; c < projected->width; c++) {
        const Column *whole = projected->columns[c];
        Column *column = table_append(batch, whole->name);
        if (whole->need == NEEDS_SPILLING) {
            column->texts = batch->cells + whole->index;
            column->stride = width;
        } else if (whole->texts) {
            column->texts = whole->texts + first * whole->stride;
            column->stride = whole->stride;
        }
    }
    return batch;
}

void read_in_batches(const Table *table, const size_t *rows, size_t count, RowBatchReader *read,
                     void *context) {
    if (!table->spilled.file) {
        read(context, &(RowBatch){table, rows, count, 0});
        return;
    }
    if (fseeko(table->spilled.file, 0, SEEK_SET) != 0)
        fail("cannot read back %s: %s", table->spilled.name, strerror(errno));
    for (size_t first = 0, before = 0; before < count;) {
        Table *batch = next_batch(table, first);
        size_t *own = NEW(size_t, batch->rows), found = 0;
        for (; before + found < count && rows[before + found] < first + batch->rows; found++)
            own[found] = rows[before + found] - first;
        read(context, &(RowBatch){batch, own, found, before});
        first += batch->rows;
        before += found;
        FREE(own);
        table_free(batch);
    }
}
