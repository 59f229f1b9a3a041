// A file's bytes as UTF-8 text, through iconv.
#pragma once

#include <stdio.h>

// Drops a BOM. `encoding` is NULL where the user has no choice but UTF-8.
char *decode_file(FILE *file, const char *name, const char *encoding);
