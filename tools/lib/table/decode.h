// A file's bytes as UTF-8 text, through iconv.
#pragma once

#include <stdio.h>

char *decode_file(FILE *file, const char *name, const char *encoding);
