#include "cli/pipe.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/output.h"
#include "cli/ranks.h"
#include "cli/tool.h"
#include "numeric/array.h"
#include "table/cells.h"
#include "table/tsv_read.h"
#include "table/tsv_write.h"

#include <errno.h>
#include <fcntl.h>

enum { BATCH_BYTES = 1 << 20 };

// A pipe's usual 64 kB would have two tools take turns thousands of times. Harmless on a file.
static void widen_pipe(FILE *file) {
    fcntl(fileno(file), F_SETPIPE_SZ, BATCH_BYTES);
}

static TsvReader open_input(void) {
    if (ranks_comm() && !option_given(tool_options(), "--input"))
        fail_usage("only one rank gets stdin; give the table as --input FILE");
    TsvReader reader = tsv_open(tool_input(), tool_input_name());
    ranks_divide_input(&reader);
    tool_recoder()->comm = ranks_comm();
    return reader;
}

static void close_input(TsvReader *reader, size_t rows) {
    if (!on_any_rank(rows > 0))
        fail("%s has a header but no rows", reader->name);
    tsv_close(reader);
}

Table *pipe_read_as_typed(void) {
    TsvReader reader = open_input();
    Table *table = tsv_read(&reader, SIZE_MAX);
    close_input(&reader, table->rows);
    return table;
}

Table *pipe_read(void) {
    Table *table = pipe_read_as_typed();
    rename_as_given(table);
    recode_as_given(table);
    return table;
}

Table *pipe_read_any(void) {
    if (tsv_is_done(
            &(TsvReader){.file = tool_input(), .name = tool_input_name(), .left = SIZE_MAX}))
        return table_new(0);
    TsvReader reader = open_input();
    Table *table = tsv_read(&reader, SIZE_MAX);
    tsv_close(&reader);
    rename_as_given(table);
    if (table->rows > 0)
        recode_as_given(table);
    return table;
}

Table *pipe_read_needed(const Needs *needs) {
    TsvReader reader = open_input();
    Table *table = long_input_read(&reader, needs);
    close_input(&reader, table->rows);
    recode_as_given(table);
    return table;
}

static void write_part(FILE *file, const Table *table, bool is_first) {
    if (table->is_projected) {
        long_input_write(file, table);
        return;
    }
    if (is_first && is_first_rank())
        tsv_write_header(file, table);
    tsv_write_rows(file, table);
}

// Rank 0 has every rank's rows before anything is made final.
static void deliver(FILE *spool) {
    widen_pipe(stdout);
    flush_or_fail(spool, SPOOL_NAME);
    ranks_collect_output(spool);
    if (is_first_rank()) {
        flush_or_fail(spool, SPOOL_NAME);
        outputs_commit();
        progress_end();
        rewind(spool);
        char *chunk = NEW(char, BATCH_BYTES);
        for (size_t got = 0; (got = fread(chunk, 1, BATCH_BYTES, spool)) > 0;)
            fwrite(chunk, 1, got, stdout);
        if (ferror(spool))
            fail("cannot read back a temporary file: %s", strerror(errno));
        FREE(chunk);
    }
}

void pipe_write(const Table *table) {
    widen_pipe(stdout);
    if (ranks_comm()) {
        FILE *spool = spool_open();
        write_part(spool, table, true);
        deliver(spool);
        fclose(spool);
        return;
    }
    outputs_commit();
    progress_end();
    write_part(stdout, table, true);
}

// The output so far.
typedef struct {
    FILE *file;
    size_t width;
} Spool;

// Copies the spool to a new one, with a last column whose cells are empty.
static void add_empty_column(Spool *spool, const char *name) {
    FILE *wider = spool_open();
    flush_or_fail(spool->file, SPOOL_NAME);
    rewind(spool->file);
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length = 0; (length = getline(&line, &room, spool->file)) > 0; name = "") {
        fwrite(line, 1, (size_t)length - 1, wider);
        fprintf(wider, "\t%s\n", name);
    }
    if (!feof(spool->file))
        fail("cannot read back a temporary file: %s", strerror(errno));
    FREE(line);
    fclose(spool->file);
    spool->file = wider;
}

static void filter_and_spool(const Filter *filter, Table *batch, Spool *spool) {
    rename_as_given(batch);
    require_success(filter->apply(filter->state, batch));
    if (spool->width > 0 && batch->width > spool->width)
        add_empty_column(spool, batch->columns[spool->width]->name);
    write_part(spool->file, batch, spool->width == 0);
    spool->width = batch->width;
}

static void filter_in_slices(const Filter *filter, const Table *batch, Spool *spool) {
    size_t *rows = first_numbers(batch->rows);
    for (size_t first = 0; first < batch->rows; first += filter->most_rows) {
        Table *slice =
            table_view(batch, rows + first, min_size(filter->most_rows, batch->rows - first));
        filter_and_spool(filter, slice, spool);
        table_free(slice);
    }
    FREE(rows);
}

void pipe_stream(const Filter *filter) {
    TsvReader reader = open_input();
    Spool spool = {.file = spool_open()};
    size_t rows = 0;
    do {
        Table *batch = tsv_read(&reader, BATCH_BYTES);
        rows += batch->rows;
        if (batch->rows > filter->most_rows)
            filter_in_slices(filter, batch, &spool);
        else
            filter_and_spool(filter, batch, &spool);
        table_free(batch);
    } while (!tsv_is_done(&reader));
    close_input(&reader, rows);
    recoder_close(tool_recoder());
    filter->conclude(filter->state);
    deliver(spool.file);
    fclose(spool.file);
}

Table *read_table_file(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        fail("cannot read %s: %s", path, strerror(errno));
    TsvReader reader = tsv_open(file, path);
    Table *table = tsv_read(&reader, SIZE_MAX);
    close_input(&reader, table->rows);
    fclose(file);
    return table;
}
