#include "cli/pipe.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/ranks.h"
#include "cli/role_options.h"
#include "cli/tool.h"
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
    if (ranks_team() && !option_given("input"))
        fail_usage("only one rank gets stdin; give the table as --input FILE");
    TsvReader reader = tsv_open(tool_input(), tool_input_name());
    ranks_divide_input(&reader);
    return reader;
}

static void close_input(TsvReader *reader, size_t rows) {
    if (!on_any_rank(rows > 0))
        fail("%s has a header but no rows", reader->name);
    tsv_close(reader);
}

// Any rank's rows may hold the positive label, or a 0 or 1.
static void pool_recoding(void) {
    Recoder *recoder = given_recoder();
    recoder->saw_positive = on_any_rank(recoder->saw_positive);
    recoder->saw_codes = on_any_rank(recoder->saw_codes);
}

Table *pipe_read(void) {
    TsvReader reader = open_input();
    Table *table = tsv_read(&reader, SIZE_MAX);
    close_input(&reader, table->rows);
    rename_as_given(table);
    given_recoder()->sees_all_rows = !ranks_team();
    recode(given_recoder(), table);
    pool_recoding();
    recoder_conclude(given_recoder());
    return table;
}

static void write_part(FILE *file, const Table *table, bool is_first) {
    if (is_first && is_first_rank())
        tsv_write_header(file, table);
    tsv_write_rows(file, table);
}

// Rank 0 has every rank's rows before anything is made final.
static void deliver(FILE *spool) {
    flush_or_fail(spool, "a temporary file in TMPDIR");
    ranks_collect_output(spool);
    if (is_first_rank()) {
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
}

void pipe_write(const Table *table) {
    widen_pipe(stdout);
    if (ranks_team()) {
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

void pipe_stream(const Stage *stage) {
    Pass pass = pass_open(stage, given_recoder());
    TsvReader reader = open_input();
    FILE *spool = spool_open();
    size_t rows = 0;
    for (bool is_first = true; is_first || !tsv_is_done(&reader); is_first = false) {
        Table *batch = tsv_read(&reader, BATCH_BYTES);
        rows += batch->rows;
        rename_as_given(batch);
        require_success(pass_apply(&pass, batch));
        write_part(spool, batch, is_first);
        table_free(batch);
    }
    close_input(&reader, rows);
    pool_recoding();
    pass_close(&pass);
    widen_pipe(stdout);
    deliver(spool);
    fclose(spool);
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
