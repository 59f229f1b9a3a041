#include "cli/long_input.h"

#include "base/text.h"
#include "cli/output.h"
#include "cli/ranks.h"
#include "cli/tool.h"
#include "frame/prediction_names.h"
#include "stage/fingerprint.h"
#include "table/projector.h"
#include "table/tsv_write.h"

#include <errno.h>
#include <malloc.h>
#include <sys/stat.h>

enum { SHORT_BYTES = 16 << 20, BATCH_BYTES = 4 << 20 };

// Where the rows can be read again: in the input, if that is a file, or else in a copy.
static struct {
    TsvReader reader;
    off_t start;
    FILE *copy;
    struct stat status; // of the input, before it was read
} again;

static void prepare_second_pass(const TsvReader *reader, off_t start, size_t left) {
    again.reader = tsv_duplicate(reader);
    again.reader.left = left;
    if (S_ISREG(again.status.st_mode)) {
        again.start = start;
        return;
    }
    again.reader.file = again.copy = spool_open();
    again.reader.name = SPOOL_NAME;
}

static DiskMatrix disk_for(const Table *head) {
    for (size_t c = 0; c < head->width; c++)
        if (head->columns[c]->need >= NEEDS_NUMBERS)
            return (DiskMatrix){.file = spool_open(), .name = SPOOL_NAME};
    return (DiskMatrix){0};
}

static Projector *plan_projection(Table *head, const Needs *needs) {
    if (needs->is_saved)
        fingerprint_plan(head);
    if (tool_recoder()->positive) {
        column_need_text(table_find(head, ".y"));
        column_need_text(table_find(head, POSITIVE_LABEL));
    }
    needs->plan(needs->settings, head);
    return projector_new(head, disk_for(head));
}

static void copy_and_rename(Table *batch) {
    if (again.copy) {
        errno = 0;
        tsv_write_rows(again.copy, batch);
        flush_or_fail(again.copy, SPOOL_NAME);
    }
    rename_as_given(batch);
}

Table *long_input_read(TsvReader *reader, const Needs *needs) {
    fstat(fileno(reader->file), &again.status);
    const off_t start = ftello(reader->file);
    const size_t left = reader->left;
    Table *batch = tsv_read(reader, SHORT_BYTES);
    if (tsv_is_done(reader)) {
        rename_as_given(batch);
        return batch;
    }
    if (needs->is_written)
        prepare_second_pass(reader, start, left);
    copy_and_rename(batch);
    Projector *projector = plan_projection(batch, needs);
    for (;;) {
        if (needs->thin)
            needs->thin(needs->settings, batch);
        projector_add(projector, batch);
        table_free(batch);
        if (tsv_is_done(reader))
            break;
        batch = tsv_read(reader, BATCH_BYTES);
        copy_and_rename(batch);
    }
    malloc_trim(0); // the holes that the batches have left
    return projector_close(projector);
}

static void require_unchanged(bool has_same_rows) {
    struct stat now = again.status;
    if (!again.copy)
        fstat(fileno(again.reader.file), &now);
    if (!has_same_rows || now.st_size != again.status.st_size ||
        memcmp(&now.st_mtim, &again.status.st_mtim, sizeof now.st_mtim) != 0)
        fail("%s changed while it was being read", again.reader.name);
}

void long_input_write(FILE *file, const Table *projected) {
    TsvReader *reader = &again.reader;
    require_unchanged(true);
    if (fseeko(reader->file, again.start, SEEK_SET) != 0)
        fail("cannot seek in %s: %s", reader->name, strerror(errno));
    if (is_first_rank())
        tsv_write_header(file, projected);
    size_t first = 0;
    while (!tsv_is_done(reader) && !ferror(file)) {
        Table *batch = tsv_read(reader, BATCH_BYTES);
        require_unchanged(first + batch->rows <= projected->rows);
        rename_as_given(batch);
        projected_write_rows(file, projected, first, batch);
        first += batch->rows;
        table_free(batch);
    }
    require_unchanged(first == projected->rows || ferror(file));
    tsv_close(reader);
    if (again.copy)
        fclose(again.copy);
}
