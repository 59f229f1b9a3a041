// Gives a TSV file to the library as a host would: as arrays.
#pragma once

#include "api/kernelpipe.h"
#include "base/text.h"
#include "expect.h"
#include "table/cells.h"
#include "table/levels.h"
#include "table/tsv_read.h"

static inline void must(KpStatus status) {
    if (status == KP_OK)
        return;
    fprintf(stderr, "%s\n", kp_last_error());
    fflush(NULL);
    _Exit((int)status);
}

static inline void add_as_levels(KpTable *handle, const Column *column) {
    const size_t rows = column->table->rows;
    Levels levels = column_levels(column, NULL, rows);
    int *codes = NEW(int, rows);
    for (size_t i = 0; i < rows; i++)
        codes[i] = levels.code[i] < levels.count ? (int)levels.code[i] : -1;
    must(kp_table_add_levels(handle, column->name, codes, (const char *const *)levels.names,
                             levels.count));
    FREE(codes);
    levels_free(&levels);
}

// A column of numbers goes as numbers. The others go as levels and as texts in turn.
static inline void add_as_array(KpTable *handle, const Column *column) {
    const size_t rows = column->table->rows;
    double *numbers = NEW(double, rows);
    const char **texts = column_cells(column, NULL, rows);
    for (size_t i = 0; i < rows; i++) {
        numbers[i] = cell_number(column, i, &numbers[i]) ? numbers[i] : NAN;
        texts[i] = is_missing(texts[i]) ? NULL : texts[i];
    }
    if (count_values(column, NULL, rows).texts == 0)
        must(kp_table_add_numbers(handle, column->name, numbers));
    else if (kp_table_columns(handle) % 2 == 0)
        add_as_levels(handle, column);
    else
        must(kp_table_add_texts(handle, column->name, texts));
    FREE(numbers);
    FREE(texts);
}

static inline KpTable *read_as_arrays(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        fail("cannot read %s", path);
    TsvReader reader = tsv_open(file, path);
    Table *table = tsv_read(&reader, SIZE_MAX);
    KpTable *handle = NULL;
    must(kp_table_new(table->rows, &handle));
    for (size_t c = 0; c < table->width; c++)
        add_as_array(handle, table->columns[c]);
    table_free(table);
    tsv_close(&reader);
    fclose(file);
    return handle;
}

static inline bool columns_are_equal(const KpTable *a, const KpTable *b, const char *name) {
    const double *x = kp_table_numbers(a, name), *y = kp_table_numbers(b, name);
    const char *const *s = kp_table_texts(a, name), *const *t = kp_table_texts(b, name);
    bool are_equal = (x && y) || (s && t);
    for (size_t i = 0; are_equal && i < kp_table_rows(a); i++)
        are_equal = x && y ? x[i] == y[i] || (isnan(x[i]) && isnan(y[i])) : text_equals(s[i], t[i]);
    return are_equal;
}

static inline bool tables_are_equal(const KpTable *a, const KpTable *b) {
    bool are_equal =
        kp_table_rows(a) == kp_table_rows(b) && kp_table_columns(a) == kp_table_columns(b);
    for (size_t c = 0; are_equal && c < kp_table_columns(a); c++)
        are_equal = columns_are_equal(a, b, kp_table_name(a, c));
    return are_equal;
}
