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

static void format_row(const Table *table, size_t row, Buffer *buffer) {
    for (size_t c = 0; c < table->width; c++) {
        const Column *column = table->columns[c];
        size_t length = column->numbers ? NUMBER_TEXT : strlen(cell(column, row));
        if (buffer->size + length >= buffer->capacity) {
            buffer->capacity = 2 * (buffer->size + length + 1);
            buffer->bytes = RESIZE(char, buffer->bytes, buffer->capacity);
        }
        if (column->numbers)
            length = number_print(column->numbers[row], buffer->bytes + buffer->size);
        else
            memcpy(buffer->bytes + buffer->size, cell(column, row), length);
        buffer->size += length;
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
