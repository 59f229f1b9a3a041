// The files that a study writes and reads back. A failure ends the study.
#pragma once

#include "table/table.h"

#include <stdio.h>

FILE *file_open(const char *path, const char *mode);
FILE *file_create(const char *path);
void file_finish(FILE *file, const char *path);
void table_save(const Table *table, const char *path);

// A number in one of the study's own tables: by its row, or by the name in the first column.
double number_at(const Table *table, const char *column, size_t row);
double number_named(const Table *table, const char *column, const char *name);
