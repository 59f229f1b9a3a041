// A model file is one or more blocks. Each has its format version and its tool, then its fields,
// then a checksum.
#pragma once

#include "base/archive.h"

Archive block_create(FILE *out, const char *tool);
void block_close(Archive *block); // one that was loaded must have been read to its end

typedef struct {
    Archive fields; // ready to load
    char *tool;
    uint64_t checksum;
} Block;

typedef struct {
    char *text;
    size_t count;
    Block *blocks;
} ModelFile;

ModelFile model_file_read(const char *path); // checks each block's version and checksum
ModelFile model_file_of_text(const char *text, const char *name); // likewise; messages use the name
void model_file_free(ModelFile *file);
void model_file_append(FILE *out, const char *path); // as it is
