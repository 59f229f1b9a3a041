#include "study/files.h"

#include "base/number.h"
#include "base/text.h"
#include "cli/output.h"
#include "table/tsv_write.h"

#include <errno.h>
#include <math.h>

FILE *file_open(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file)
        fail("cannot open the study's %s: %s", path, strerror(errno));
    return file;
}

FILE *file_create(const char *path) {
    return file_open(path, "we");
}

void file_finish(FILE *file, const char *path) {
    flush_or_fail(file, path);
    fclose(file);
}

void table_save(const Table *table, const char *path) {
    FILE *file = file_create(path);
    tsv_write_header(file, table);
    tsv_write_rows(file, table);
    file_finish(file, path);
}

double number_at(const Table *table, const char *column, size_t row) {
    double value = NAN;
    return number_parse(cell(table_require(table, column, "the report"), row), &value) ? value
                                                                                       : NAN;
}

double number_named(const Table *table, const char *column, const char *name) {
    for (size_t i = 0; i < table->rows; i++)
        if (text_equals(cell(table->columns[0], i), name))
            return number_at(table, column, i);
    return NAN;
}
