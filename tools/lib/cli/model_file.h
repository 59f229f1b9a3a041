// Saved models: versioned text, a line of tab-separated values for each named field.
//
// Each store_ call writes its field when saving and reads it when loading, so one function
// describes a model in both directions. Loading allocates whatever a pointer is to hold.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    bool is_loading;
    size_t version; // of the format; a file is always saved in the newest
    const char *path;
    FILE *out;
    uint64_t hash;
    char *text, *rest, *fields; // the file, its unread lines, and the unread part of this line
    const char *end;
    size_t line;
} ModelFile;

ModelFile model_create(FILE *out, const char *tool);
ModelFile model_open(const char *path, const char *tool); // checks version, tool and checksum
void model_close(ModelFile *file);

void store_flag(ModelFile *file, const char *name, bool *value);
void store_count(ModelFile *file, const char *name, size_t *value);
void store_number(ModelFile *file, const char *name, double *value);
void store_choice(ModelFile *file, const char *name, int *value, const char *const *choices);
void store_text(ModelFile *file, const char *name, char **text);
void store_texts(ModelFile *file, const char *name, char ***texts, size_t *count);
void store_numbers(ModelFile *file, const char *name, double **values, size_t rows, size_t columns);

// Refuses a loaded model whose fields do not fit together.
void model_check(const ModelFile *file, bool holds, const char *what);
