#include "csv/row_names.h"

#include "base/dictionary.h"
#include "base/number.h"
#include "base/text.h"
#include "table/formatted_number.h"

bool starts_with_row_numbers(const Records *records, size_t body) {
    double previous = -1, value = 0;
    for (size_t r = body; r < records->count; r++, previous = value)
        if (!number_parse(record_cell(records, r, 0), &value) || value <= previous ||
            strpbrk(record_cell(records, r, 0), ".eE"))
            return false;
    return true;
}

static bool counts_from_one(const Records *records, size_t body) {
    double value = 0;
    for (size_t r = body; r < records->count; r++)
        if (!number_parse(record_cell(records, r, 0), &value) || value != (double)(r - body + 1))
            return false;
    return true;
}

// Whether every row has one cell more than the header, and a first cell of its own.
static bool may_have_row_names(const Records *records, size_t header) {
    const size_t width = records->records[header].count, body = header + 1;
    for (size_t r = body; r < records->count; r++)
        if (records->records[r].count != width + 1)
            return false;
    Dictionary names = {0};
    for (size_t r = body; r < records->count; r++)
        dictionary_add(&names, record_cell(records, r, 0));
    const bool all_differ = names.count == records->count - body;
    dictionary_free(&names);
    return all_differ && !is_empty_column(records, body, width);
}

// R quotes the names unless it is told not to, which people do with tabs. Its own are 1, 2, 3, ...
RowNames row_names_guess(const Records *records, size_t header) {
    if (!may_have_row_names(records, header) || record_comment_mark(records, header))
        return NO_ROW_NAMES;
    const size_t body = header + 1;
    const Record *row = &records->records[body];
    if (records->records[header].is_quoted && row->is_quoted)
        return counts_from_one(records, body) ? ROW_NAMES : LIKELY_ROW_NAMES;
    if (records->dialect.delimiter == '\t' &&
        (!is_formatted_number(record_cell(records, body, 0)) || counts_from_one(records, body)))
        return LIKELY_ROW_NAMES;
    fail_with(SAY_IF_ROW_NAMES, "line %zu, column %zu: every row has one cell more than the header",
              row->line, row->count);
}
