#include "csv/header.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "csv/spelling.h"
#include "table/cells.h"

enum { MOST_TITLE_RECORDS = 20, LONG_SERIES = 5 };

static bool looks_numeric(const char *text) {
    return is_number(text) || (strpbrk(text, DIGITS) && !text[strspn(text, DIGITS ",-")]);
}

typedef struct {
    size_t filled, numbers;
} Shape;

static Shape shape_of(const Records *records, size_t r) {
    Shape shape = {0};
    for (size_t c = 0; c < records->records[r].count; c++) {
        shape.filled += *record_cell(records, r, c) != '\0';
        shape.numbers += looks_numeric(record_cell(records, r, c));
    }
    return shape;
}

static size_t sample_end(const Records *records, size_t r) {
    return min_size(records->count, r + SAMPLED_RECORDS);
}

static bool has_numbers_below(const Records *records, size_t r, size_t c, const Missing *missing) {
    size_t present = 0, numbers = 0;
    for (size_t below = r + 1; below < sample_end(records, r); below++) {
        const char *text = record_cell(records, below, c);
        if (!missing_has(missing, text)) {
            present++;
            numbers += is_spelled_number(text);
        }
    }
    return 2 * numbers > present;
}

static bool recurs_below(const Records *records, size_t r, size_t c) {
    for (size_t below = r + 1; below < sample_end(records, r); below++)
        if (text_equals(record_cell(records, below, c), record_cell(records, r, c)))
            return true;
    return false;
}

// How a record's cells compare with the columns below them.
typedef struct {
    size_t words, numbers;  // above columns of numbers
    size_t texts, repeated; // above other columns, and how many of those recur in them
} Contrast;

static Contrast contrast_of(const Records *records, size_t r, const Missing *missing) {
    Contrast contrast = {0};
    for (size_t c = 0; c < records->records[r].count; c++) {
        const char *text = record_cell(records, r, c);
        if (missing_has(missing, text))
            continue;
        if (!has_numbers_below(records, r, c, missing)) {
            contrast.texts++;
            contrast.repeated += recurs_below(records, r, c);
        } else if (is_spelled_number(text)) {
            contrast.numbers++;
        } else {
            contrast.words++;
        }
    }
    return contrast;
}

// Whether the record's numbers are such as name columns: years above other values, a count from 0,
// or a series, like doses or wavelengths, that is even or long.
static bool has_numbered_names(const Records *records, size_t r) {
    size_t count = 0, years = 0, years_below = 0, places = 0, rises = 0, even_steps = 0;
    double last = 0, step = 0, value = 0, below = 0;
    for (size_t c = 0; c < records->records[r].count; c++) {
        if (!number_parse(record_cell(records, r, c), &value))
            continue;
        years += is_year(value);
        years_below += number_parse(record_cell(records, r + 1, c), &below) && is_year(below);
        places += value == (double)count;
        rises += count > 0 && value > last;
        even_steps += count > 1 && value - last == step;
        step = value - last;
        last = value;
        count++;
    }
    if (years == count)
        return years_below < count;
    if (count < 2 || rises + 1 < count)
        return false;
    return places == count || count >= LONG_SERIES || (count > 2 && even_steps + 2 == count);
}

static bool looks_like_data(const Records *records, size_t r, const Missing *missing) {
    const Contrast contrast = contrast_of(records, r, missing);
    if (contrast.words > 0)
        return false;
    if (contrast.repeated > 0 && 2 * contrast.repeated >= contrast.texts)
        return true;
    return contrast.numbers > 0 && !has_numbered_names(records, r);
}

static bool looks_like_names(const Records *records, size_t r, const Missing *missing) {
    const Contrast contrast = contrast_of(records, r, missing);
    return contrast.words > 0 && (contrast.numbers == 0 || has_numbered_names(records, r));
}

// An empty line, and then lines without one, mark the start of a table.
static bool starts_a_block(const Records *records, size_t r) {
    return records->records[r].follows_gap && !records->records[r + 1].follows_gap;
}

// The header is the first record as wide as the table, if it reads as names and what stands above
// it reads as a title: single cells, or anything narrower when numbers follow the names or an empty
// line comes before them.
size_t header_find(const Records *records, const Missing *missing) {
    size_t widest = 0, r = 0;
    for (size_t k = 0; k < sample_end(records, 0); k++)
        widest = max_size(widest, record_span(records, k));
    bool are_single = true;
    for (; record_span(records, r) < widest; r++)
        are_single = are_single && shape_of(records, r).filled == 1;
    if (r == 0 || r > MOST_TITLE_RECORDS || r + 1 == records->count)
        return 0;
    const Shape names = shape_of(records, r), top = shape_of(records, 0);
    if (are_single ? 2 * names.numbers < names.filled
                   : names.numbers == 0 && shape_of(records, r + 1).numbers > 0 &&
                         top.numbers + 1 >= top.filled)
        return r;
    const bool is_set_apart =
        starts_a_block(records, r) || (are_single && has_numbered_names(records, r));
    const bool has_names = names.numbers < names.filled && !looks_like_data(records, r, missing);
    return is_set_apart && has_names ? r : 0;
}

// Data may well have an empty or a repeated cell, which names cannot.
static void check_names(const Records *records, size_t header) {
    const Record *record = &records->records[header];
    Dictionary seen = {0};
    for (size_t c = 0; c < record->count; c++) {
        const char *name = record_cell(records, header, c);
        if (!*name && c > 0 && !records_lack_column(records, header + 1, c))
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
    const Shape shape = shape_of(records, header);
    if (shape.numbers == shape.filled)
        fail_with(SAY_IF_HEADER, "line %zu holds only numbers, so it may not be a header", line);
    check_comment(records, header, missing);
    if (!record_comment_mark(records, header) && contrast_of(records, header, missing).words == 0)
        check_names(records, header);
}

// A mark and a space. Without the space it is as likely to be #N/A, a colour or a rank.
static bool looks_like_comment(const Records *records, size_t r) {
    return record_comment_mark(records, r) && record_cell(records, r, 0)[1] == ' ';
}

static bool are_alike(const Records *records, size_t a, size_t b) {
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
        if (are_alike(records, header, r)) {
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

void header_warn(const Records *records, size_t header, const Missing *missing) {
    const size_t line = records->records[header].line;
    if (looks_like_data(records, header, missing))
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
