#include "cli/pipe.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "numeric/team.h"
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
    if (team_size() > 1 && !option_given("input"))
        fail_usage("only one rank gets stdin; give the table as --input FILE");
    TsvReader reader = tsv_open(tool_input(), tool_input_name());
    if (team_size() > 1)
        reader.line += team_place(tsv_confine(&reader, team_rank(), team_size())).first;
    return reader;
}

static void close_input(TsvReader *reader, size_t rows) {
    if (team_all(rows == 0))
        fail("%s has a header but no rows", reader->name);
    tsv_close(reader);
}

static void conclude_recoding(void) {
    Recoder *recoder = given_recoder();
    recoder->saw_positive = !team_all(!recoder->saw_positive);
    recoder_conclude(recoder);
}

Table *pipe_read(void) {
    TsvReader reader = open_input();
    Table *table = tsv_read(&reader, SIZE_MAX);
    close_input(&reader, table->rows);
    rename_as_given(table);
    recode(given_recoder(), table);
    conclude_recoding();
    return table;
}

static void write_part(FILE *file, Table *table, bool is_first) {
    if (is_first && team_rank() == 0)
        tsv_write_header(file, table);
    tsv_write_rows(file, table);
    table_free(table);
}

// Rank 0 has every rank's rows before anything is made final.
static void deliver(FILE *spool) {
    flush_or_fail(spool, "a temporary file in TMPDIR");
    if (team_rank() != 0)
        rewind(spool);
    team_relay(spool, spool);
    if (team_rank() == 0) {
        flush_or_fail(spool, "a temporary file in TMPDIR");
        outputs_commit();
        progress_end();
        rewind(spool);
        char *chunk = NEW(char, BATCH_BYTES);
        for (size_t got = 0; (got = fread(chunk, 1, BATCH_BYTES, spool)) > 0;)
            fwrite(chunk, 1, got, stdout);
        if (ferror(spool))
            fail("cannot read back a temporary file: %s", strerror(errno));
        free(chunk);
    }
    fclose(spool);
}

void pipe_write(Table *table) {
    widen_pipe(stdout);
    if (team_size() > 1) {
        FILE *spool = spool_open();
        write_part(spool, table, true);
        deliver(spool);
        return;
    }
    outputs_commit();
    progress_end();
    write_part(stdout, table, true);
}

void pipe_stream(void (*change)(Table *batch), void (*conclude)(void)) {
    TsvReader reader = open_input();
    FILE *spool = spool_open();
    size_t rows = 0;
    for (bool is_first = true; is_first || !tsv_is_done(&reader); is_first = false) {
        Table *batch = tsv_read(&reader, BATCH_BYTES);
        rows += batch->rows;
        rename_as_given(batch);
        recode(given_recoder(), batch);
        change(batch);
        write_part(spool, batch, is_first);
    }
    close_input(&reader, rows);
    conclude_recoding();
    if (conclude)
        conclude();
    widen_pipe(stdout);
    deliver(spool);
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
