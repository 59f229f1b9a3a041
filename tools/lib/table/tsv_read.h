// Reading TSV, whole or in batches. A BOM, CRLF, blank lines and a missing last newline are fine.
#pragma once

#include "table/table.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    const char *name;
    char *header;
    char *unchecked; // the header as typed, until the first rows have shown that this is TSV
    const char **names;
    size_t width, header_line;
    size_t line; // how many have been read
    size_t left; // bytes that may still begin a line
} TsvReader;

TsvReader tsv_open(FILE *file, const char *name); // reads the header
TsvReader tsv_duplicate(const TsvReader *reader); // of the same file, once it has read rows
void tsv_close(TsvReader *reader);                // leaves the file open

// The next rows, from about `bytes` of text. There may be none.
Table *tsv_read(TsvReader *reader, size_t bytes);
bool tsv_is_done(TsvReader *reader);

// Confines the reader to one of `parts` runs of whole lines, and returns how many lines that has.
// The caller adds the earlier parts' counts to reader->line.
size_t tsv_confine(TsvReader *reader, size_t part, size_t parts);
