// Cutting the text of TSV into lines and cells, in place.
#pragma once

#include "table/table.h"

// Whole lines of a table's bytes, which one thread cuts.
typedef struct {
    size_t start, size;
    size_t lines_before, lines;
} Chunk;

// Ends the line at `start` before its line end, and gives its length. Returns the next line.
char *cut_line(char *start, const char *end, size_t *length);

// Returns how many cells the line has, and stores at most `width` of them.
size_t cut_cells(char *line, const char **cells, size_t width);

bool is_blank_line(const char *line, size_t length);
void refuse_stray_bytes(const char *line, size_t length, size_t number);
_Noreturn void fail_as_overlong(size_t number);

// A table that owns `bytes`. It stops at the first line that does not suit the header.
Table *cut_table(char *bytes, const Chunk *chunks, size_t count, const char *const *names,
                 size_t width, size_t header_line);
