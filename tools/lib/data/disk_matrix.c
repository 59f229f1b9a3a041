// The file is a series of blocks of rows, each of which has its columns one after another.
#include "data/disk_matrix.h"

#include "base/memory.h"
#include "base/message.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK = 2048 };

static off_t offset_in_file(const DiskMatrix *matrix, size_t column, size_t row) {
    return (off_t)(((row / BLOCK * matrix->width + column) * BLOCK + row % BLOCK) * sizeof(double));
}

// How many of `count` rows from `row` are in its block.
static size_t run_from(size_t row, size_t count) {
    return min_size(count, BLOCK - row % BLOCK);
}

static void write_run(const DiskMatrix *matrix, off_t offset, const char *bytes, size_t size) {
    for (ssize_t done = 0; size > 0; offset += done, bytes += done, size -= (size_t)done)
        if ((done = pwrite(fileno(matrix->file), bytes, size, offset)) < 0)
            fail("cannot write %s: %s", matrix->name, strerror(errno));
}

static void read_run(const DiskMatrix *matrix, off_t offset, double *values, size_t count) {
    const ssize_t got = pread(fileno(matrix->file), values, count * sizeof *values, offset);
    if (got != (ssize_t)(count * sizeof *values))
        fail("cannot read back %s: %s", matrix->name, got < 0 ? strerror(errno) : "it ends early");
}

void disk_matrix_write(const DiskMatrix *matrix, size_t column, size_t first, size_t count,
                       const double *values) {
    for (size_t k = 0, run = 0; k < count; k += run) {
        run = run_from(first + k, count - k);
        write_run(matrix, offset_in_file(matrix, column, first + k), (const char *)(values + k),
                  run * sizeof *values);
    }
}

double *disk_matrix_read(const DiskMatrix *matrix, size_t column, size_t first, size_t count) {
    double *values = NEW(double, count);
    for (size_t k = 0, run = 0; k < count; k += run) {
        run = run_from(first + k, count - k);
        read_run(matrix, offset_in_file(matrix, column, first + k), values + k, run);
    }
    return values;
}

static void pick(const DiskMatrix *matrix, size_t column, const size_t *rows, size_t count,
                 double *out, size_t stride) {
    double run[BLOCK];
    for (size_t k = 0, end = 1; k < count; end++) {
        const size_t first = rows[k];
        while (end < count && rows[end] > rows[end - 1] && rows[end] / BLOCK == first / BLOCK)
            end++;
        read_run(matrix, offset_in_file(matrix, column, first), run, rows[end - 1] - first + 1);
        for (; k < end; k++)
            out[k * stride] = run[rows[k] - first];
    }
}

double *disk_matrix_column(const DiskMatrix *matrix, size_t column, const size_t *rows,
                           size_t count) {
    double *values = NEW(double, count);
    pick(matrix, column, rows, count, values, 1);
    return values;
}

double *disk_matrix_rows(const DiskMatrix *matrix, const size_t *rows, size_t count) {
    double *values = NEW(double, count * matrix->width);
    for (size_t column = 0; column < matrix->width; column++)
        pick(matrix, column, rows, count, values + column, matrix->width);
    return values;
}
