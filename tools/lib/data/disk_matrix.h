// An out-of-core matrix, in a file that is quick to read both by rows and by columns.
#pragma once

#include <stddef.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    const char *name; // what to call it in a message
    size_t width;
} DiskMatrix;

// A run of one column's values, from row `first`.
void disk_matrix_write(const DiskMatrix *matrix, size_t column, size_t first, size_t count,
                       const double *values);
double *disk_matrix_read(const DiskMatrix *matrix, size_t column, size_t first, size_t count);

// Of the listed rows, which are best in rising order.
double *disk_matrix_column(const DiskMatrix *matrix, size_t column, const size_t *rows,
                           size_t count);
double *disk_matrix_rows(const DiskMatrix *matrix, const size_t *rows, size_t count); // row by row
