// Users' text as gnuplot strings, of which nothing is run, expanded or taken for markup.
#pragma once

#include "plot/settings.h"

#include <stdio.h>

// A printable copy in valid UTF-8 of at most `width` columns, ending in … if it was cut.
char *shortened(const char *text, size_t width);

double drawn_width(const char *text, size_t width); // of that copy, in average letters

// Both shorten the text first.
void write_quoted(FILE *out, Medium medium, const char *text, size_t width);
void write_quoted_tick(FILE *out, Medium medium, const char *text, size_t width);
