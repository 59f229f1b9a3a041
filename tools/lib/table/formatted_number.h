// A number as a spreadsheet shows it: 1.234,5 €; $1,200; 12 %.
#pragma once

#include <stdbool.h>

enum { LONGEST_NUMBER = 400 };

typedef struct {
    char text[LONGEST_NUMBER]; // a plain decimal, no longer than what was typed
    const char *unit;          // or NULL; one unit is always the same pointer
} PlainNumber;

// Whether the text is a number with that decimal mark.
bool formatted_number_read(const char *text, char mark, PlainNumber *number);
bool is_formatted_number(const char *text); // with either mark
