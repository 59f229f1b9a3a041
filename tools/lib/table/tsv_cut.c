#include "table/tsv_cut.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/text.h"

char *cut_line(char *start, const char *end, size_t *length) {
    char *newline = memchr(start, '\n', (size_t)(end - start)), *stop = newline;
    while (stop > start && stop[-1] == '\r')
        stop--;
    *stop = '\0';
    *length = (size_t)(stop - start);
    return newline + 1;
}

size_t cut_cells(char *line, const char **cells, size_t width) {
    for (size_t count = 1;; count++) {
        if (count <= width)
            cells[count - 1] = line;
        line = strchrnul(line, '\t');
        if (*line == '\0')
            return count;
        *line++ = '\0';
    }
}

bool is_blank_line(const char *line, size_t length) {
    return length == 0 || (*line == ' ' && strspn(line, " ") == length);
}

static bool has_stray_bytes(const char *line, size_t length) {
    return strchrnul(line, '\r') != line + length;
}

void refuse_stray_bytes(const char *line, size_t length, size_t number) {
    if (!has_stray_bytes(line, length))
        return;
    if (strchr(line, '\r'))
        fail_with(READ_AS_CSV, "line %zu has a carriage return inside it", number);
    fail_with(READ_AS_UTF_16, "line %zu has a NUL byte", number);
}

void fail_as_overlong(size_t number) {
    fail("line %zu is longer than %d MiB, which is the limit", number, LONGEST_LINE >> 20);
}

// The result of cutting a chunk.
typedef struct {
    size_t first_row, rows;
    char *bad_line; // the one after those rows, or NULL
    size_t bad_length;
    size_t bad_cells; // 0 if it has stray bytes, and then it is left whole
} Cut;

static Cut cut_chunk(const Table *table, Chunk chunk, size_t first_row) {
    const size_t width = table->width;
    char *next = table->bytes + chunk.start;
    const char *end = next + chunk.size;
    size_t row = first_row, length = 0;
    for (size_t number = chunk.lines_before + 1; next < end; number++) {
        char *line = next;
        next = cut_line(line, end, &length);
        if (is_blank_line(line, length))
            continue;
        table->lines[row] = number;
        const size_t cells =
            has_stray_bytes(line, length) ? 0 : cut_cells(line, table->cells + row * width, width);
        if (cells != width)
            return (Cut){first_row, row - first_row, line, length, cells};
        row++;
    }
    return (Cut){.first_row = first_row, .rows = row - first_row};
}

static _Noreturn void refuse_line(const Table *table, Cut cut, size_t header_line) {
    const size_t number = table->lines[cut.first_row + cut.rows], width = table->width;
    if (cut.bad_cells == 0)
        refuse_stray_bytes(cut.bad_line, cut.bad_length, number);
    if (cut.bad_cells < width)
        fail_with(READ_WITH_PADDING,
                  "line %zu, column '%.200s': the row ends after %zu of the header's %zu cells",
                  number, table->columns[cut.bad_cells]->name, cut.bad_cells, width);
    fail_with(number == header_line + 1 ? READ_WITH_TITLE : NO_REMEDY,
              "line %zu, column %zu: the row has %zu cells, but the header has %zu", number,
              width + 1, cut.bad_cells, width);
}

// Blank lines leave gaps between the chunks' rows.
static void append_rows(Table *table, Cut cut) {
    if (cut.first_row > table->rows) {
        memmove(table->cells + table->rows * table->width,
                table->cells + cut.first_row * table->width,
                cut.rows * table->width * sizeof *table->cells);
        memmove(table->lines + table->rows, table->lines + cut.first_row,
                cut.rows * sizeof *table->lines);
    }
    table->rows += cut.rows;
}

// A row of tabs may be a spreadsheet's empty row, but it may also be a row of missing values.
static void warn_of_empty_row(const Table *table) {
    for (size_t i = 0; i < table->rows; i++) {
        const char *const *row = table->cells + i * table->width;
        if (row[table->width - 1] == *row + table->width - 1 && !*row[table->width - 1]) {
            warn("line %zu has only tabs, but is read as a row; from-csv drops such rows",
                 table->lines[i]);
            return;
        }
    }
}

static void take_file_lines(Table *table) {
    const Column *column = table_find(table, FILE_LINE);
    for (size_t i = 0; column && i < table->rows; i++) {
        const size_t line = strtoul(cell(column, i), NULL, 10);
        if (line > 0)
            table->lines[i] = line;
    }
}

Table *cut_table(char *bytes, const Chunk *chunks, size_t count, const char *const *names,
                 size_t width, size_t header_line) {
    Cut *cuts = NEW(Cut, count);
    size_t most_rows = 0;
    for (size_t k = 0; k < count; k++) {
        cuts[k].first_row = most_rows;
        // A whole row has a byte for each cell, and one more row is room for a ragged one.
        most_rows += min_size(chunks[k].lines, chunks[k].size / width + 1);
    }
    memory_require(bytes_for(most_rows, width + 1), "holding the table", USE_FEWER_ROWS);
    Table *table = table_new(0);
    table->bytes = bytes;
    table->cells = allocate_uncleared(most_rows * width, sizeof *table->cells);
    table->lines = NEW(size_t, most_rows);
    table_name_columns(table, names, width, header_line);
    for (size_t c = 0; c < width; c++)
        table->columns[c]->is_in_line = true;
#pragma omp parallel for schedule(guided) if (deserves_threads(most_rows, width))
    for (size_t k = 0; k < count; k++)
        cuts[k] = cut_chunk(table, chunks[k], cuts[k].first_row);
    for (size_t k = 0; k < count; k++) {
        if (cuts[k].bad_line)
            refuse_line(table, cuts[k], header_line);
        append_rows(table, cuts[k]);
    }
    FREE(cuts);
    take_file_lines(table);
    warn_of_empty_row(table);
    return table;
}
