// A line cut into words as the shell cuts it, with quotes and backslashes but no expansion.
#pragma once

#include <stddef.h>

char **split_words(const char *line, size_t *count); // for texts_free; an open quote is bad usage
