#include "table/tsv_write.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/number.h"

#include <omp.h>
#include <string.h>

enum { CELLS_AT_ONCE = 1 << 14, RUNS_PER_THREAD = 2 };

typedef struct {
    char *bytes;
    size_t size, capacity;
} Buffer;

void tsv_write_header(FILE *file, const Table *table) {
    for (size_t c = 0; c < table->width; c++) {
        fputs(table->columns[c]->name, file);
        fputc(c + 1 < table->width ? '\t' : '\n', file);
    }
}

// Where the next `size` bytes go, with room for one more after them.
static char *make_room(Buffer *buffer, size_t size) {
    if (buffer->size + size >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->size + size + 1);
        buffer->bytes = RESIZE(char, buffer->bytes, buffer->capacity);
    }
    return buffer->bytes + buffer->size;
}

static void format_cell(const Column *column, size_t row, Buffer *buffer) {
    if (column->numbers) {
        buffer->size += number_print(column->numbers[row], make_room(buffer, NUMBER_TEXT));
        return;
    }
    const char *text = cell(column, row);
    // Most cells of a wide table are one digit, which is not worth a call to the C library.
    if (text[0] != '\0' && text[1] == '\0') {
        *make_room(buffer, 1) = *text;
        buffer->size++;
        return;
    }
    const size_t length = strlen(text);
    memcpy(make_room(buffer, length), text, length + 1);
    buffer->size += length;
}

// Cells that still lie one after another are copied as one, and get their tabs back.
static void copy_cells(const char *const *cells, size_t count, Buffer *buffer) {
    const char *last = cells[count - 1];
    const size_t length = (size_t)(last - *cells) + strlen(last);
    char *copy = memcpy(make_room(buffer, length), *cells, length);
    for (size_t k = 1; k < count; k++)
        copy[cells[k] - *cells - 1] = '\t';
    buffer->size += length;
}

// For each column, how many from there on are neighbours in the input too.
static size_t *find_spans(const Table *table) {
    size_t *spans = NEW(size_t, table->width);
    for (size_t c = table->width; c-- > 0;) {
        const Column *own = table->columns[c],
                     *next = c + 1 < table->width ? table->columns[c + 1] : NULL;
        const bool adjoins =
            next && own->is_in_line && next->is_in_line && next->texts == own->texts + 1;
        spans[c] = adjoins ? spans[c + 1] + 1 : 1;
    }
    return spans;
}

static void format_row(const Table *table, const size_t *spans, size_t row, Buffer *buffer) {
    for (size_t c = 0; c < table->width; c += spans[c]) {
        const Column *column = table->columns[c];
        if (spans[c] > 1)
            copy_cells(column->texts + row * column->stride, spans[c], buffer);
        else
            format_cell(column, row, buffer);
        buffer->bytes[buffer->size++] = '\t';
    }
    buffer->bytes[buffer->size - 1] = '\n';
}

// In each round, threads format some runs of rows while one of them writes those of the last round.
typedef struct {
    FILE *file;
    const Table *table;
    const size_t *spans;
    size_t first_row, run_rows, runs;
    Buffer *formatting, *writing; // one for each run
} Round;

static void write_or_format(void *context, size_t job) {
    const Round *round = context;
    if (job == 0) {
        for (size_t k = 0; k < round->runs && round->writing[k].size > 0; k++)
            fwrite(round->writing[k].bytes, 1, round->writing[k].size, round->file);
        return;
    }
    Buffer buffer = round->formatting[job - 1]; // a copy, as neighbours share a cache line
    const size_t first = round->first_row + (job - 1) * round->run_rows;
    buffer.size = 0;
    for (size_t row = first; row < min_size(first + round->run_rows, round->table->rows); row++)
        format_row(round->table, round->spans, row, &buffer);
    round->formatting[job - 1] = buffer;
}

void tsv_write_rows(FILE *file, const Table *table) {
    const size_t run_rows = CELLS_AT_ONCE / table->width + 1;
    const bool is_long = table->rows > 4 * run_rows;
    const size_t runs = is_long ? RUNS_PER_THREAD * (size_t)omp_get_max_threads() : 1;
    size_t *spans = find_spans(table);
    Buffer *buffers = NEW(Buffer, 2 * runs);
    Round round = {
        .file = file, .table = table, .spans = spans, .run_rows = run_rows, .runs = runs};
    for (size_t turn = 0; round.first_row < table->rows + runs * run_rows; turn = 1 - turn) {
        round.formatting = buffers + turn * runs;
        round.writing = buffers + (1 - turn) * runs;
        parallel_for(write_or_format, &round, 1 + runs, is_long);
        round.first_row += runs * run_rows;
    }
    for (size_t k = 0; k < 2 * runs; k++)
        FREE(buffers[k].bytes);
    FREE(buffers);
    FREE(spans);
}
