// The whole lines that have arrived on a descriptor. Reading blocks only while there is none.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *bytes; // each line ends in a newline
    size_t size;
    size_t lines_before, count;
    bool is_overlong; // it is then one line, whose text is lost
} Lines;

// The caller sets the first three fields, and leaves the rest zeroed.
typedef struct {
    int descriptor;
    const char *name;
    size_t lines_before;
    char *bytes;
    size_t start, end; // of what has been read and not taken
    bool has_ended;
} WaitingLines;

// At most so many, which last until the next call. There are none only at the end of the input.
Lines take_waiting_lines(WaitingLines *input, size_t most);
void waiting_lines_free(WaitingLines *input);

Lines take_first_lines(Lines *lines, size_t most); // and leaves the others
