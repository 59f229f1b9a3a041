// The files that a study writes and reads back. A failure ends the study.
#pragma once

#include "table/table.h"

#include <stdio.h>

FILE *file_open(const char *path, const char *mode);
FILE *file_create(const char *path);
void file_finish(FILE *file, const char *path);
void table_save(const Table *table, const char *path);

typedef struct {
    double value, low, high; // with its 95% interval
} Estimate;

// These read the tables that score and explain wrote. What a table lacks is NaN.
double number_at(const Table *table, const char *column, size_t row);
Estimate estimate_at(const Table *table, const char *column, size_t row);
Estimate estimate_of(const Table *scores, const char *metric);
