#include "csv/header.h"

#include "base/dictionary.h"
#include "base/number.h"
#include "base/text.h"
#include "csv/sniffer.h"

enum { MOST_SUBHEADERS = 3 };

// Data may well have an empty or a repeated cell, which names cannot.
static void check_names(const Records *records, size_t header) {
    const Record *record = &records->records[header];
    Dictionary seen = {0};
    for (size_t c = 0; c < record->count; c++) {
        const char *name = record_cell(records, header, c);
        if (!*name && c > 0 && !is_empty_column(records, header + 1, c))
            fail_with(NAME_THE_COLUMN, "line %zu, column %zu: the column has no name", record->line,
                      c + 1);
        if (*name && dictionary_find(&seen, name) != ABSENT)
            fail_with(RENAME_A_COLUMN,
                      "line %zu, column %zu: '%.80s' is the name of an earlier column too",
                      record->line, c + 1, name);
        dictionary_add(&seen, name);
    }
    dictionary_free(&seen);
}

static void check_comment(const Records *records, size_t header, const Missing *missing) {
    const char *mark = record_comment_mark(records, header);
    if (!mark)
        return;
    size_t r = header;
    while (r < records->count && record_comment_mark(records, r) &&
           *record_cell(records, r, 0) == *mark)
        r++;
    if (r < records->count && looks_like_names(records, r, missing))
        fail_with_value(DROP_COMMENTS, mark,
                        "line %zu looks like a comment, and line %zu like the header",
                        records->records[header].line, records->records[r].line);
}

void header_check(const Records *records, size_t header, const Missing *missing) {
    const size_t line = records->records[header].line;
    const CellCounts counts = cell_counts_of(records, header);
    if (counts.numbers == counts.filled)
        fail_with(SAY_IF_HEADER, "line %zu holds only numbers, so it may not be a header", line);
    check_comment(records, header, missing);
    if (!record_comment_mark(records, header) && !has_words_above_numbers(records, header, missing))
        check_names(records, header);
}

// A comment has a mark and a space. Without the space the cell is as likely to be #N/A, a colour or
// a rank.
static bool looks_like_comment(const Records *records, size_t r) {
    return record_comment_mark(records, r) && record_cell(records, r, 0)[1] == ' ';
}

static bool are_equal(const Records *records, size_t a, size_t b) {
    for (size_t c = 0; c < records->records[a].count; c++)
        if (!text_equals(record_cell(records, a, c), record_cell(records, b, c)))
            return false;
    return true;
}

static void warn_of_rows(const Records *records, size_t header) {
    for (size_t r = header + 1; r < records->count; r++) {
        const size_t line = records->records[r].line;
        if (looks_like_comment(records, r)) {
            warn_with_value(DROP_IF_COMMENT, record_comment_mark(records, r),
                            "line %zu is read as a row", line);
            return;
        }
        if (are_equal(records, header, r)) {
            warn("line %zu repeats the header, but is read as a row; remove it", line);
            return;
        }
    }
}

static void warn_of_second_header(size_t line) {
    char lines_above[NUMBER_TEXT];
    number_print((double)(line - 1), lines_above);
    warn_with_value(DROP_UNITS_OR_SKIP, lines_above,
                    "line %zu has words above columns of numbers, but is read as a row", line);
}

static bool is_json_object(const char *text) {
    return strncmp(text, "{\"", 2) == 0 && text[strlen(text) - 1] == '}';
}

static bool is_question(const char *text) {
    const char *mark = strchr(text, '?');
    return mark && mark > text && (mark[1] == '\0' || mark[1] == ' ');
}

static size_t count_cells(const Records *records, size_t r, bool (*is_such)(const char *)) {
    size_t count = 0;
    for (size_t c = 0; c < records->records[r].count; c++)
        count += is_such(record_cell(records, r, c));
    return count;
}

// Whether the record is full of such cells while the next has none, so that they are not data.
static bool stands_out(const Records *records, size_t r, bool (*is_such)(const char *)) {
    return r + 1 < records->count && cell_counts_of(records, r).numbers == 0 &&
           3 * count_cells(records, r, is_such) >= cell_counts_of(records, r).filled &&
           count_cells(records, r + 1, is_such) == 0;
}

// The rows that a survey's export has below its header are the questions, and their ids as JSON.
static size_t count_survey_rows(const Records *records, size_t header) {
    for (size_t count = MOST_SUBHEADERS; count > 0; count--)
        if (stands_out(records, header + count, is_json_object))
            return count;
    const bool asks = stands_out(records, header + 1, is_question) &&
                      count_cells(records, header + 1, is_question) > 1;
    return asks ? 1 : 0;
}

static void warn_of_survey_rows(const Records *records, size_t header, size_t count) {
    char rows[NUMBER_TEXT];
    number_print((double)count, rows);
    warn_with_value(DROP_AFTER_HEADER, rows,
                    "from line %zu, a survey's questions or ids seem to be read as data",
                    records->records[header + 1].line);
}

void header_warn(const Records *records, size_t header, const Missing *missing) {
    const size_t line = records->records[header].line;
    const size_t survey_rows = count_survey_rows(records, header);
    if (survey_rows > 0)
        warn_of_survey_rows(records, header, survey_rows);
    else if (looks_like_data(records, header, missing))
        warn_with(SAY_IF_HEADER, "line %zu looks like data, but is read as the header", line);
    else if (looks_like_comment(records, header) && !looks_like_names(records, header, missing))
        warn_with_value(DROP_IF_COMMENT, record_comment_mark(records, header),
                        "line %zu is read as the header", line);
    else if (!looks_like_comment(records, header + 1) &&
             looks_like_names(records, header + 1, missing))
        warn_of_second_header(records->records[header + 1].line);
    else
        warn_of_rows(records, header);
}
