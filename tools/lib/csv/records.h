// Delimited text cut into records of cells, by libcsv.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define DELIMITERS ",;\t|" // that are guessed among

enum { SAMPLED_RECORDS = 200 };
enum { BLANKS = '\n' }; // the delimiter that stands for any run of spaces and tabs

typedef struct {
    char delimiter;
    char comment; // lines that start with it are dropped; 0 for none
} Dialect;

typedef struct {
    size_t first, count; // of its cells, in Records.cells
    size_t line;         // where it began
    bool is_quoted;      // in its first cell
    bool follows_blank_line;
} Record;

// Cells are trimmed, with tabs and line breaks made spaces. Records with no text are left out.
typedef struct {
    Record *records;
    const char **cells;
    char *bytes;
    size_t count, cell_count;
    Dialect dialect;
} Records;

static inline const char *record_cell(const Records *records, size_t record, size_t column) {
    const Record *r = &records->records[record];
    return column < r->count ? records->cells[r->first + column] : "";
}

size_t record_width(const Records *records, size_t record); // less its last empty cells

// The "#" or "%" that the record starts with, as comments do, or else NULL.
const char *record_comment_mark(const Records *records, size_t record);

// Whether the column is empty from that record on.
bool is_empty_column(const Records *records, size_t record, size_t column);

void record_prepend_cell(Records *records, size_t record); // puts an empty cell before its first

// `line` is the number of the text's first line.
Records records_parse(const char *text, Dialect dialect, size_t line);
Records records_sample(const char *text, Dialect dialect); // the first few; never fails on a quote
void records_free(Records *records);
char *records_take_bytes(Records *records); // for a table that is to outlive the records
