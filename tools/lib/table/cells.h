// What typed cells mean, and the numbers in them.
#pragma once

#include "base/remedy.h"
#include "table/table.h"

#include <math.h>

#define DIGITS "0123456789"

bool is_missing(const char *text); // empty, NA, NaN, ? and their usual spellings
bool is_number(const char *text);
bool is_letter(char c); // of ASCII
bool is_year(double value);

// These two take text and computed numbers alike.
static inline bool cell_is_missing(const Column *column, size_t row) {
    assert(row < column->table->rows);
    return column->numbers ? isnan(column->numbers[row]) : is_missing(cell(column, row));
}

// Whether the cell is a finite number. A computed −0 is read as 0, since it is written as 0.
static inline bool cell_number(const Column *column, size_t row, double *value) {
    if (!column->numbers)
        return number_parse(cell(column, row), value);
    assert(row < column->table->rows);
    *value = column->numbers[row] + 0.0;
    return isfinite(*value);
}

// A missing word in quotes, in which it is text to every tool. NULL for any other text.
const char *quoted_if_missing(const char *text);

char *trimmed(char *text); // cuts the spaces off both ends

// Digits with at most a word or two: 12 kg, 2024-01-05T10:00Z, Jan 5 2024. Not codes: A11, ID-7.
bool looks_like_quantity(const char *text);

// Fails with the line, the column and the cell, followed by `complaint`.
_Noreturn void fail_at_cell(const Column *column, size_t row, const char *complaint);
_Noreturn void fail_at_cell_with(Remedy remedy, const Column *column, size_t row,
                                 const char *complaint);

// The numbers in a list of rows. Every cell must be a finite number, or else the message ends with
// `need`, which says why, or with the remedy. The first also reads a column that is on disk.
double *column_numbers(const Column *column, const size_t *rows, size_t count, const char *need);
double *column_numbers_with(Remedy remedy, const Column *column, const size_t *rows, size_t count);
// column_numbers, for numbers that must not be negative, and for those that must be from 0 to 1.
double *column_amounts(const Column *column, const size_t *rows, size_t count, const char *need,
                       const char *if_negative);
double *column_probabilities(const Column *column, const size_t *rows, size_t count,
                             const char *need);
// All rows of several columns, row by row.
double *table_numbers(const Table *table, Column *const *columns, size_t count, Remedy remedy);

// Fails at the first listed cell that is missing. `need` ends the message.
void require_present(const Column *column, const size_t *rows, size_t count, const char *need);
// Keeps the listed rows whose cell is not missing, and returns how many those are.
size_t keep_present(const Column *column, size_t *rows, size_t count);
