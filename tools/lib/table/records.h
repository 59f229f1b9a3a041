// Delimited text cut into records of cells, by libcsv.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t first, count; // its cells
    size_t line;         // where it began
} Record;

// Cells are trimmed, with tabs and line breaks made spaces. Records with no text are left out.
typedef struct {
    Record *records;
    const char **cells;
    char *bytes;
    size_t count, cell_count;
} Records;

static inline const char *record_cell(const Records *records, size_t record, size_t column) {
    const Record *r = &records->records[record];
    return column < r->count ? records->cells[r->first + column] : "";
}

// The delimiter that cuts the first lines most evenly. Fails if two do equally well.
char records_delimiter(const char *text);

// `line` is the number of the text's first line.
Records records_parse(const char *text, char delimiter, size_t line);
void records_free(Records *records);

const char *next_line(const char *text); // past LF, CRLF or CR, or at the end
