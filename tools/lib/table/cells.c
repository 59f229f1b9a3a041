#include "table/cells.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <stdint.h>

const char *quoted_if_missing(const char *text) {
    static const char *const QUOTED[] = {"\"\"",     "\"NA\"",   "\"NaN\"", "\"nan\"",
                                         "\"?\"",    "\"N/A\"",  "\"n/a\"", "\"#N/A\"",
                                         "\"<NA>\"", "\"null\"", "\"NULL\""};
    if (*text == '-' || (*text >= '0' && *text <= '9'))
        return NULL;
    text += strspn(text, " ");
    const size_t length = strcspn(text, " ");
    if (text[length + strspn(text + length, " ")] != '\0')
        return NULL;
    for (size_t k = 0; k < LENGTH(QUOTED); k++)
        if (strlen(QUOTED[k]) == length + 2 && memcmp(QUOTED[k] + 1, text, length) == 0)
            return QUOTED[k];
    return NULL;
}

bool is_missing(const char *text) {
    return quoted_if_missing(text) != NULL;
}

char *trimmed(char *text) {
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    text[length] = '\0';
    return text + strspn(text, " ");
}

bool is_number(const char *text) {
    double value = 0;
    return number_parse(text, &value);
}

bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_year(double value) {
    return value >= 1500 && value <= 2200 && value == floor(value);
}

bool looks_like_quantity(const char *text) {
    size_t words = 0, first_word = 0;
    for (size_t i = 0; text[i]; i++)
        words += is_letter(text[i]) && !is_letter(text[i + 1]);
    while (is_letter(text[first_word]))
        first_word++;
    return strpbrk(text, DIGITS) && words <= 2 &&
           (first_word == 0 || strchr(" ,.$", text[first_word]));
}

void fail_at_cell_with(Remedy remedy, const Table *table, const Column *column, size_t row,
                       const char *complaint) {
    fail_with(remedy, "line %zu, column '%.200s': '%.80s' %s", table->lines[row], column->name,
              cell(column, row), complaint);
}

void fail_at_cell(const Table *table, const Column *column, size_t row, const char *complaint) {
    fail_at_cell_with(NO_REMEDY, table, column, row, complaint);
}

static _Noreturn void fail_as_number(const Table *table, const Column *column, size_t row,
                                     const char *need, Remedy remedy) {
    const char *cause = is_missing(cell(column, row)) ? "a missing value" : "not a finite number";
    fail_at_cell_with(remedy, table, column, row,
                      text_format("is %s%s%s", cause, *need ? "; " : "", need));
}

static double *parse_column(const Table *table, const Column *column, const size_t *rows,
                            size_t count, const char *need, Remedy remedy) {
    double *numbers = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        if (!number_parse(cell(column, rows ? rows[k] : k), &numbers[k]))
            fail_as_number(table, column, rows ? rows[k] : k, need, remedy);
    return numbers;
}

double *column_numbers(const Table *table, const Column *column, const size_t *rows, size_t count,
                       const char *need) {
    return parse_column(table, column, rows, count, need, NO_REMEDY);
}

double *column_numbers_with(Remedy remedy, const Table *table, const Column *column,
                            const size_t *rows, size_t count) {
    return parse_column(table, column, rows, count, "", remedy);
}

double *table_numbers(const Table *table, Column *const *columns, size_t count, Remedy remedy) {
    memory_require(bytes_for(table->rows, count), "holding the features", USE_FEWER_ROWS);
    double *numbers = NEW(double, table->rows *count);
    size_t first_bad = SIZE_MAX;
#pragma omp parallel for reduction(min : first_bad) if (table->rows * count > 50000)
    for (size_t i = 0; i < table->rows; i++)
        for (size_t c = 0; c < count; c++)
            if (!number_parse(cell(columns[c], i), &numbers[i * count + c]))
                first_bad = min_size(first_bad, i * count + c);
    if (count > 0 && first_bad != SIZE_MAX)
        fail_as_number(table, columns[first_bad % count], first_bad / count, "", remedy);
    return numbers;
}

const char **column_cells(const Column *column, const size_t *rows, size_t count) {
    const char **texts = NEW(const char *, count);
    for (size_t k = 0; k < count; k++)
        texts[k] = cell(column, rows ? rows[k] : k);
    return texts;
}

bool columns_agree(const Table *table, const Column *a, const Column *b) {
    for (size_t i = 0; i < table->rows; i++)
        if (!text_equals(cell(a, i), cell(b, i)))
            return false;
    return true;
}

Table *table_view(const Table *table, const size_t *rows, size_t count) {
    Table *view = table_new(count);
    view->lines = lines_of_rows(table, rows, count);
    for (size_t c = 0; c < table->width; c++)
        column_adopt_texts(table_append(view, table->columns[c]->name),
                           column_cells(table->columns[c], rows, count));
    return view;
}

size_t keep_present(const Column *column, size_t *rows, size_t count) {
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if (!is_missing(cell(column, rows[k])))
            rows[kept++] = rows[k];
    return kept;
}
