#include "table/cells.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "table/decimals_simd.h"

#include <math.h>
#include <stdint.h>

const char *quoted_if_missing(const char *text) {
    enum { LONGEST_WORD = 4 };
    static const char QUOTED[][LONGEST_WORD + sizeof "\"\""] = {
        "\"\"",    "\"NA\"",   "\"NaN\"",  "\"nan\"",  "\"?\"",    "\"N/A\"",
        "\"n/a\"", "\"#N/A\"", "\"<NA>\"", "\"null\"", "\"NULL\"", "\"NaT\""};
    const bool may_be_missing = *text == '\0' || *text == ' ' || *text == 'N' || *text == 'n' ||
                                *text == '?' || *text == '#' || *text == '<';
    if (!may_be_missing)
        return NULL;
    text += strspn(text, " ");
    const size_t length = strcspn(text, " ");
    if (length > LONGEST_WORD || text[length + strspn(text + length, " ")] != '\0')
        return NULL;
    for (size_t k = 0; k < LENGTH(QUOTED); k++)
        if (QUOTED[k][length + 1] == '"' && memcmp(QUOTED[k] + 1, text, length) == 0)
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

void fail_at_cell_with(Remedy remedy, const Column *column, size_t row, const char *complaint) {
    char text[NUMBER_TEXT] = "";
    if (is_on_disk(column))
        number_print(*disk_matrix_read(&column->table->disk, column->index, row, 1), text);
    fail_with(remedy, "line %zu, column '%.200s': '%.80s' %s", column->table->lines[row],
              column->name, *text ? text : cell_text(column, row, text), complaint);
}

void fail_at_cell(const Column *column, size_t row, const char *complaint) {
    fail_at_cell_with(NO_REMEDY, column, row, complaint);
}

static _Noreturn void fail_as_number(const Column *column, size_t row, const char *need,
                                     Remedy remedy) {
    const bool is_gap = is_on_disk(column) || cell_is_missing(column, row);
    const char *cause = is_gap ? "a missing value" : "not a finite number";
    fail_at_cell_with(remedy, column, row,
                      text_format("is %s%s%s", cause, *need ? "; " : "", need));
}

// Some cells of a table, which are counted row by row.
typedef struct {
    const Column *const *columns;
    size_t width;
    const size_t *rows; // NULL for the first `count`
    size_t count;
} Block;

// What the vector parser makes of `count` cells from `first` on. It can read only those that lie as
// they were cut, and leaves NaN for the others.
static void parse_at_once(Block block, size_t first, size_t count, DecimalsRead *read,
                          double values[DECIMALS_AT_ONCE]) {
    static const char NO_NUMBER[2 + DECIMALS_OVERREAD] = "?";
    const char *texts[DECIMALS_AT_ONCE] = {0};
    for (size_t k = 0, i = first / block.width, c = first % block.width; k < count; i++, c = 0)
        for (; c < block.width && k < count; c++)
            texts[k++] = block.columns[c]->is_in_line
                             ? cell(block.columns[c], listed_row(block.rows, i))
                             : NO_NUMBER;
    read(texts, count, values);
}

// Reads the cells from `first` on, as many as go at once. Returns the first bad one, or SIZE_MAX.
static size_t parse_run(Block block, size_t first, DecimalsRead *read, double *numbers) {
    const size_t count = min_size(DECIMALS_AT_ONCE, block.count * block.width - first);
    double values[DECIMALS_AT_ONCE];
    if (read)
        parse_at_once(block, first, count, read, values);
    for (size_t k = 0, i = first / block.width, c = first % block.width; k < count; i++, c = 0)
        for (; c < block.width && k < count; c++, k++)
            if (read && !isnan(values[k]))
                numbers[first + k] = values[k];
            else if (!cell_number(block.columns[c], listed_row(block.rows, i), &numbers[first + k]))
                return first + k;
    return SIZE_MAX;
}

// The listed rows of several columns, row by row. It fails at the first bad cell in that order.
static double *parse_block(const Column *const *columns, size_t width, const size_t *rows,
                           size_t count, const char *need, Remedy remedy) {
    const Block block = {.columns = columns, .width = width, .rows = rows, .count = count};
    size_t in_line = 0;
    for (size_t c = 0; c < block.width; c++)
        in_line += block.columns[c]->is_in_line;
    DecimalsRead *read = 2 * in_line > block.width ? SIMD_PICK(decimals_read) : NULL;
    double *numbers = allocate_uncleared(block.count * block.width, sizeof(double));
    size_t bad = SIZE_MAX;
    const bool is_shared = deserves_threads(block.count, block.width);
#pragma omp parallel for schedule(dynamic, 64) reduction(min : bad) if (is_shared)
    for (size_t first = 0; first < block.count * block.width; first += DECIMALS_AT_ONCE)
        bad = min_size(bad, parse_run(block, first, read, numbers));
    if (block.width > 0 && bad != SIZE_MAX)
        fail_as_number(block.columns[bad % block.width], listed_row(block.rows, bad / block.width),
                       need, remedy);
    return numbers;
}

static double *read_from_disk(const Column *column, const size_t *rows, size_t count,
                              const char *need) {
    const DiskMatrix *disk = &column->table->disk;
    double *values = rows ? disk_matrix_column(disk, column->index, rows, count)
                          : disk_matrix_read(disk, column->index, 0, count);
    for (size_t k = 0; k < count; k++)
        if (isnan(values[k]))
            fail_as_number(column, listed_row(rows, k), need, NO_REMEDY);
    return values;
}

double *column_numbers(const Column *column, const size_t *rows, size_t count, const char *need) {
    if (is_on_disk(column))
        return read_from_disk(column, rows, count, need);
    return parse_block(&column, 1, rows, count, need, NO_REMEDY);
}

double *column_numbers_with(Remedy remedy, const Column *column, const size_t *rows, size_t count) {
    return parse_block(&column, 1, rows, count, "", remedy);
}

static double *numbers_up_to(double most, const Column *column, const size_t *rows, size_t count,
                             const char *need, const char *complaint) {
    double *values = column_numbers(column, rows, count, need);
    for (size_t k = 0; k < count; k++)
        if (values[k] < 0 || values[k] > most)
            fail_at_cell(column, listed_row(rows, k), complaint);
    return values;
}

double *column_amounts(const Column *column, const size_t *rows, size_t count, const char *need,
                       const char *if_negative) {
    return numbers_up_to(INFINITY, column, rows, count, need, if_negative);
}

double *column_probabilities(const Column *column, const size_t *rows, size_t count,
                             const char *need) {
    return numbers_up_to(1, column, rows, count, need, "is not a probability");
}

double *table_numbers(const Table *table, Column *const *columns, size_t count, Remedy remedy) {
    memory_require(bytes_for(table->rows, count), "holding the features", USE_FEWER_ROWS);
    return parse_block((const Column *const *)columns, count, NULL, table->rows, "", remedy);
}

void require_present(const Column *column, const size_t *rows, size_t count, const char *need) {
    for (size_t k = 0; k < count; k++)
        if (cell_is_missing(column, listed_row(rows, k)))
            fail_as_number(column, listed_row(rows, k), need, NO_REMEDY);
}

size_t keep_present(const Column *column, size_t *rows, size_t count) {
#pragma omp parallel for if (deserves_threads(count, 1))
    for (size_t k = 0; k < count; k++)
        rows[k] = cell_is_missing(column, rows[k]) ? SIZE_MAX : rows[k];
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if (rows[k] != SIZE_MAX)
            rows[kept++] = rows[k];
    return kept;
}
