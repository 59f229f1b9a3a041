#include "csv/title.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/number.h"
#include "csv/sniffer.h"
#include "table/formatted_number.h"

enum { MOST_TITLE_RECORDS = 20 };

static bool is_row_of_numbers(const Records *records, size_t r, const Missing *missing) {
    size_t numbers = 0;
    for (size_t c = 0; c < record_width(records, r); c++) {
        const char *text = record_cell(records, r, c);
        if (is_formatted_number(text))
            numbers++;
        else if (!missing_has(missing, text))
            return false;
    }
    return numbers > 0;
}

static bool is_as_wide_as_previous(const Records *records, size_t r) {
    return record_width(records, r) == record_width(records, r - 1);
}

// One number alone may be a title's year.
static bool has_rows_of_numbers(const Records *records, size_t length, const Missing *missing) {
    for (size_t r = 1; r < length; r++)
        if (is_as_wide_as_previous(records, r) && is_row_of_numbers(records, r, missing) &&
            (record_width(records, r) > 1 || is_row_of_numbers(records, r - 1, missing)))
            return true;
    return false;
}

// An empty line, and then lines without one, mark the start of a table.
static bool starts_a_block(const Records *records, size_t r) {
    return records->records[r].follows_blank_line && !records->records[r + 1].follows_blank_line;
}

// The header is the first record as wide as the table, if it reads as names and what stands above
// it reads as a title: single cells, or anything narrower when numbers follow the names or an empty
// line comes before them.
size_t title_length(const Records *records, const Missing *missing) {
    size_t widest = 0, r = 0;
    for (size_t k = 0; k < min_size(records->count, SAMPLED_RECORDS); k++)
        widest = max_size(widest, record_width(records, k));
    bool are_single = true;
    for (; record_width(records, r) < widest; r++)
        are_single = are_single && cell_counts_of(records, r).filled == 1;
    if (r == 0 || r > MOST_TITLE_RECORDS || r + 1 == records->count ||
        has_rows_of_numbers(records, r, missing))
        return 0;
    const CellCounts names = cell_counts_of(records, r), top = cell_counts_of(records, 0);
    const bool heads_numbers = names.numbers == 0 && cell_counts_of(records, r + 1).numbers > 0;
    const bool top_could_be_names = top.filled - top.numbers > 1;
    if (are_single ? 2 * names.numbers < names.filled : heads_numbers && !top_could_be_names)
        return r;
    const bool is_set_apart =
        starts_a_block(records, r) || (are_single && has_numbered_names(records, r));
    const bool has_names = names.numbers < names.filled && !looks_like_data(records, r, missing);
    return is_set_apart && has_names ? r : 0;
}

// Whether three lines in a row have one width, with several cells or with numbers.
static bool could_be_a_table(const Records *records, size_t length) {
    for (size_t r = 2; r < length; r++)
        if (!records->records[r].follows_blank_line && is_as_wide_as_previous(records, r) &&
            is_as_wide_as_previous(records, r - 1) &&
            (record_width(records, r) > 1 || cell_counts_of(records, r).numbers > 0))
            return true;
    return false;
}

void title_report(const Records *records, size_t length) {
    const size_t line = records->records[length].line;
    char lines_above[NUMBER_TEXT];
    number_print((double)(line - 1), lines_above);
    if (could_be_a_table(records, length))
        warn_with_value(
            CONFIRM_THE_TITLE, lines_above,
            "the lines above line %zu could be a table of their own, but are skipped as a title",
            line);
    else
        note("skipped a title; the header is on line %zu", line);
}
