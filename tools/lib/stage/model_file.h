// A saved model's frame: its format version and its tool, then its fields, then a checksum.
#pragma once

#include "base/archive.h"

Archive model_create(FILE *out, const char *tool);
Archive model_open(const char *path, const char *tool); // checks version, tool and checksum
char *model_tool(const char *path);                     // the one that saved it
void model_close(Archive *file);
