// The lines that are waiting are tried as one batch. A batch that fails is halved, until the bad
// line stands alone, and then the batches double again.
#include "cli/serving.h"

#include "base/attempt.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/output.h"
#include "cli/tool.h"
#include "cli/waiting_lines.h"
#include "frame/prediction_names.h"
#include "table/decimals_simd.h"
#include "table/tsv_cut.h"
#include "table/tsv_read.h"
#include "table/tsv_write.h"

#include <omp.h>

enum { FEWEST_LINES_FOR_THREADS = 32 }; // waking them costs more than a few predictions

typedef struct {
    const Service *service;
    TsvReader reader; // which has read the header, and no more
    Table *head;      // the output's columns, with no rows
    int threads;
    size_t bad_lines;
} Server;

typedef struct {
    const Server *server;
    Lines lines;
} Request;

static void answer(const Service *service, Table *batch) {
    service->name_columns(service->state, batch);
    service->answer(service->state, batch);
    if (!table_find(batch, CAUTION))
        table_put_constant(batch, CAUTION, "");
}

static void answer_request(void *context) {
    const Request *request = context;
    const TsvReader *reader = &request->server->reader;
    const Lines lines = request->lines;
    if (lines.is_overlong)
        fail_as_overlong(lines.lines_before + 1);
    char *bytes = memcpy(NEW(char, lines.size + DECIMALS_OVERREAD), lines.bytes, lines.size);
    const Chunk chunk = {
        .size = lines.size, .lines_before = lines.lines_before, .lines = lines.count};
    Table *batch = cut_table(bytes, &chunk, 1, reader->names, reader->width, reader->header_line);
    if (batch->rows > 0) {
        answer(request->server->service, batch);
        tsv_write_rows(stdout, batch);
    }
    table_free(batch);
}

// As many of a bad line's cells as the header has, without the bytes that no cell may hold.
static Table *salvaged_row(const TsvReader *reader, Lines line) {
    Table *row = table_new(1);
    size_t length = 0;
    row->bytes = COPY(char, line.bytes, line.size);
    cut_line(row->bytes, row->bytes + line.size, &length);
    for (size_t k = 0; k < length; k++)
        if (row->bytes[k] == '\0' || row->bytes[k] == '\r')
            row->bytes[k] = '?';
    row->cells = NEW(const char *, reader->width);
    for (size_t c = cut_cells(row->bytes, row->cells, reader->width); c < reader->width; c++)
        row->cells[c] = "";
    table_name_columns(row, reader->names, reader->width, reader->header_line);
    return row;
}

static void write_bad_row(const Server *server, Lines line, const char *cause) {
    const Table *head = server->head;
    Table *row = salvaged_row(&server->reader, line);
    server->service->name_columns(server->service->state, row);
    for (size_t c = 0; c < head->width; c++) {
        const char *name = head->columns[c]->name;
        const Column *typed = is_prediction(head, head->columns[c]) ? NULL : table_find(row, name);
        if (text_equals(name, CAUTION))
            printf("error: %s", cause);
        else if (text_equals(name, POSITIVE_LABEL) && server->service->positive_label)
            fputs(server->service->positive_label, stdout);
        else
            fputs(typed ? cell(typed, 0) : "NaN", stdout);
        putchar(c + 1 < head->width ? '\t' : '\n');
    }
    table_free(row);
}

static void refuse_line(Server *server, Lines line, Failure failure) {
    if (strncmp(failure.text, "line ", strlen("line ")) != 0) {
        char *placed = text_format("line %zu: %s", line.lines_before + 1, failure.text);
        snprintf(failure.text, sizeof failure.text, "%s", placed);
        FREE(placed);
    }
    make_printable(failure.text);
    console_report(&failure);
    write_bad_row(server, line, failure.text);
    server->bad_lines++;
}

// A warning would be of a batch, which is an accident of timing. Each row has its .caution instead.
static bool try_lines(const Server *server, Lines lines, Failure *failure) {
    const Listener deaf = {0}, *listener = set_listener(&deaf);
    omp_set_num_threads(lines.count < FEWEST_LINES_FOR_THREADS ? 1 : server->threads);
    const bool is_answered = attempt(answer_request, &(Request){server, lines}, failure);
    set_listener(listener);
    return is_answered;
}

static void answer_lines(Server *server, Lines lines) {
    for (size_t most = lines.count; lines.count > 0;) {
        Lines rest = lines;
        const Lines batch = take_first_lines(&rest, most);
        Failure failure;
        const bool is_answered = try_lines(server, batch, &failure);
        if (!is_answered && batch.count > 1) {
            most = batch.count / 2;
            continue;
        }
        if (!is_answered)
            refuse_line(server, batch, failure);
        most = is_answered ? 2 * batch.count : 1;
        lines = rest;
    }
}

// With no buffer, the reader takes nothing past the header, and the descriptor has the rest.
static Server server_open(const Service *service, FILE *file) {
    setvbuf(file, NULL, _IONBF, 0);
    Server server = {.service = service,
                     .reader = tsv_open(file, tool_input_name()),
                     .threads = omp_get_max_threads()};
    server.reader.left = 0;
    server.head = tsv_read(&server.reader, 0);
    answer(service, server.head);
    return server;
}

size_t serve_lines(const Service *service) {
    FILE *file = tool_input();
    Server server = server_open(service, file);
    WaitingLines input = {
        .descriptor = fileno(file), .name = tool_input_name(), .lines_before = server.reader.line};
    tsv_write_header(stdout, server.head);
    for (;;) {
        flush_or_fail(stdout, "the output");
        const Lines lines = take_waiting_lines(&input, service->most_rows);
        if (lines.count == 0)
            break;
        answer_lines(&server, lines);
    }
    waiting_lines_free(&input);
    table_free(server.head);
    tsv_close(&server.reader);
    return server.bad_lines;
}
