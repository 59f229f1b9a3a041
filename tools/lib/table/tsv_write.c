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

static void format_row(const Table *table, size_t row, Buffer *buffer) {
    for (size_t c = 0; c < table->width; c++) {
        format_cell(table->columns[c], row, buffer);
        buffer->bytes[buffer->size++] = c + 1 < table->width ? '\t' : '\n';
    }
}

// Threads format runs of rows side by side, and write them in turn.
void tsv_write_rows(FILE *file, const Table *table) {
    const size_t run = CELLS_AT_ONCE / table->width + 1;
#pragma omp parallel if (table->rows > 4 * run)
    {
        Buffer buffer = {NEW(char, 1), 0, 1};
#pragma omp for ordered schedule(static, 1)
        for (size_t first = 0; first < table->rows; first += run) {
            buffer.size = 0;
            for (size_t row = first; row < min_size(first + run, table->rows); row++)
                format_row(table, row, &buffer);
#pragma omp ordered
            fwrite(buffer.bytes, 1, buffer.size, file);
        }
        free(buffer.bytes);
    }
}
