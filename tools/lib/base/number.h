// Decimal text to and from doubles, exactly and under any locale.
#pragma once

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>

enum { NUMBER_TEXT = 32 }; // bytes enough for any printed number

// Accepts a finite decimal with optional spaces around it: no hex, `inf` or `nan`.
bool number_parse(const char *text, double *value);

// Writes text that reads back to the same double, and returns its length.
size_t number_print(double value, char text[NUMBER_TEXT]);

locale_t use_c_locale(void); // on this thread; returns the one to give back to uselocale
