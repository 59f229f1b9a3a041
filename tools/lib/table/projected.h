// Column projection, for a table that is too long to hold. A projected table has all its rows and
// columns, but only the cells that a tool needs. The tool works on it as on any other, and the rest
// is filled in as it is written.
#pragma once

#include "table/table.h"

#include <stdio.h>

// Sets the `need` of the columns that a tool reads, in the first rows of a table.
typedef void ColumnProjection(const void *settings, Table *head);

void column_need_text(Column *column); // which may be NULL

// Omits the cells of a batch that the tool will not read, so that their text takes no room.
typedef void RowFilter(const void *settings, Table *batch);

void column_omit(Column *column, const size_t *rows, size_t count); // they become missing

bool column_is_blank(const Column *column); // only the input has its values
void column_forget(Column *column);         // frees its text, if the input has that too

// Writes the projected table's rows from `first`, for which `batch` is the input.
void projected_write_rows(FILE *file, const Table *projected, size_t first, const Table *batch);
