#include "study/run/files.h"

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
    const Column *found = table_require(table, column, "the report");
    double value = NAN;
    return number_parse(cell(found, row), &value) ? value : NAN;
}

Estimate estimate_at(const Table *table, const char *column, size_t row) {
    const bool has_interval = table_find(table, "low") != NULL;
    return (Estimate){.value = number_at(table, column, row),
                      .low = has_interval ? number_at(table, "low", row) : NAN,
                      .high = has_interval ? number_at(table, "high", row) : NAN};
}

Estimate estimate_of(const Table *scores, const char *metric) {
    for (size_t i = 0; i < scores->rows; i++)
        if (text_equals(cell(scores->columns[0], i), metric))
            return estimate_at(scores, "value", i);
    return (Estimate){NAN, NAN, NAN};
}
