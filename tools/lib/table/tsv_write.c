#include "table/tsv_write.h"

#include "base/memory.h"
#include "base/number.h"

#include <string.h>

enum { CELLS_AT_ONCE = 1 << 14 };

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

// Threads format runs of rows side by side, and write them in turn.
void tsv_write_rows(FILE *file, const Table *table) {
    const size_t run = CELLS_AT_ONCE / table->width + 1;
    size_t *spans = find_spans(table);
#pragma omp parallel if (table->rows > 4 * run)
    {
        Buffer buffer = {NEW(char, 1), 0, 1};
#pragma omp for ordered schedule(static, 1)
        for (size_t first = 0; first < table->rows; first += run) {
            buffer.size = 0;
            for (size_t row = first; row < min_size(first + run, table->rows); row++)
                format_row(table, spans, row, &buffer);
#pragma omp ordered
            fwrite(buffer.bytes, 1, buffer.size, file);
        }
        FREE(buffer.bytes);
    }
    FREE(spans);
}
