// A table in memory. A column holds text, as it was typed, or the numbers that a tool computed.
// Every reader treats a number as it would the text that is written for it, so stages give the same
// results in one process as through a pipe.
#pragma once

#include "base/number.h"
#include "data/disk_matrix.h"
#include "table/schema.h"
#include "table/sparse.h"

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>

enum { LONGEST_LINE = 16 << 20, MOST_COLUMNS = 100000 };

// The column of each row's line in the file that the table was made from, which messages then name.
#define FILE_LINE ".file_line"

// What a projected table (projected.h) keeps of a column: nothing, its text, or its numbers on
// disk.
typedef enum { NEEDS_NOTHING, NEEDS_TEXT, NEEDS_NUMBERS, NEEDS_NUMBERS_OR_GAPS } Need;

typedef struct Table Table;

typedef struct {
    Table *table; // the one that it belongs to
    char *name;
    ColumnSchema schema;
    const char **texts; // row i is texts[i · stride]; NULL if `numbers` or `sparse` is set
    size_t stride;
    bool owns_texts; // the array, never the strings
    bool is_in_line; // its cells lie as tsv_read cut them: a NUL for each tab, and padding last
    double *numbers;
    SparseRows *sparse;
    size_t index; // among the sparse rows' columns, or the disk matrix's
    // In a projected table:
    Need need;
    size_t origin; // the input's column, from 1, as long as this one is as typed
    char *bytes;   // what the texts point into
} Column;

struct Table {
    size_t rows, width;
    Column **columns;
    TaskSchema task;
    LabelSchema labels;
    size_t *lines;      // where each row stood in the input, or its FILE_LINE
    char *bytes;        // what the cells point into
    const char **cells; // what the typed columns point into
    char **kept;        // any other text that cells point into
    size_t kept_count;
    bool is_projected;
    DiskMatrix disk; // of a projected table
};

static inline bool is_on_disk(const Column *column) {
    return column->table->is_projected && column->need >= NEEDS_NUMBERS;
}

// The text of a cell, in a column that does not hold computed numbers.
static inline const char *cell(const Column *column, size_t row) {
    assert(row < column->table->rows);
    if (column->sparse)
        return sparse_cell(column->sparse, row, column->index);
    assert(column->texts);
    return column->texts[row * column->stride];
}

// The text of a cell in any column that is in memory. A computed number is printed into the buffer.
static inline const char *cell_text(const Column *column, size_t row, char buffer[NUMBER_TEXT]) {
    if (!column->numbers)
        return cell(column, row);
    assert(row < column->table->rows);
    number_print(column->numbers[row], buffer);
    return buffer;
}

// cell_text with a buffer that lasts to the end of the enclosing block.
#define CELL_TEXT(column, row) cell_text(column, row, (char[NUMBER_TEXT]){""})

// A list of rows is `count` row numbers, or NULL for the first `count` rows. This is its k-th.
static inline size_t listed_row(const size_t *rows, size_t k) {
    return rows ? rows[k] : k;
}

Table *table_new(size_t rows);
void table_free(Table *table);

// Each takes a list of rows, and borrows the text of their cells. Only column_cells cannot take
// computed numbers, which the others copy.
const char **column_cells(const Column *column, const size_t *rows, size_t count);
void column_copy(Column *to, const Column *from, const size_t *rows); // as many as `to` has
Table *table_view(const Table *table, const size_t *rows, size_t count);
// A table of that one column, whose values last when the column is replaced or dropped.
Table *column_view(const Column *column);

size_t *lines_of_rows(const Table *table, const size_t *rows, size_t count);
bool columns_agree(const Column *a, const Column *b); // in every cell

// Makes the columns over table->cells, which holds rows of `count`. Names must be distinct.
void table_name_columns(Table *table, const char *const *names, size_t count, size_t line);

Column *table_find(const Table *table, const char *name); // or NULL

// Fails if there is no such column, with a name that is near. `wanted_by` completes that message.
Column *table_require(const Table *table, const char *name, const char *wanted_by);

// The same for many names, in linear time. The second is for the columns that a model reads.
Column **table_find_all(const Table *table, char *const *names, size_t count);
Column **table_require_all(const Table *table, char *const *names, size_t count);

Column *table_append(Table *table, const char *name); // an empty column; the name is not checked
void column_adopt_numbers(Column *column, double *numbers);
void column_adopt_texts(Column *column, const char **texts);
void column_set_sparse(Column *column, SparseRows *sparse, size_t index); // becomes a holder
void column_rename(Column *column, const char *name);

// Each keeps the array, and replaces the column of that name or appends one.
void table_adopt_numbers(Table *table, const char *name, double *numbers);
void table_adopt_texts(Table *table, const char *name, const char **texts);
void table_put_constant(Table *table, const char *name, const char *text); // likewise, in each row
void table_put_copy(Table *table, const char *name, const Column *column); // of any table as long
// Each row gets the label with its class number, or NaN if that is NaN.
void table_put_labels(Table *table, const char *name, char *const *labels, size_t count,
                      const double *classes);
bool table_move_last(Table *table, const char *name);  // returns whether it is there
void table_drop(Table *table, const char *name);       // if it is there
void table_replace_columns(Table *table, Table *from); // with those of `from`, which is freed

const char *table_keep_text(Table *table, const char *text); // a copy that lasts as the table does
void table_take_texts(Table *table, Table *from); // so that cells from there can outlive it

// Makes the column text, and returns its array of cells, which the caller may change.
const char **column_editable_cells(Column *column);
