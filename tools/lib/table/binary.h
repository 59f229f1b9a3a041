// Files that are not text, known by their first bytes.
#pragma once

#include <stdio.h>

// Stops if the file is compressed, a workbook or a statistics package's own, and names a command
// that converts it. `start` is what has been read of the file so far.
void refuse_binary_formats(FILE *file, const char *start, size_t size);
