#include "table/layout.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "table/cells.h"

#include <strings.h>

enum { MOST_TITLE_RECORDS = 20, SAMPLED_RECORDS = 200 };

typedef struct {
    size_t filled, numbers;
    size_t span; // up to the last filled cell
} Shape;

static bool looks_numeric(const char *text) {
    return is_number(text) || (strpbrk(text, "0123456789") && !text[strspn(text, "0123456789,-")]);
}

static Shape shape_of(const Records *records, size_t r) {
    Shape shape = {0};
    for (size_t c = 0; c < records->records[r].count; c++)
        if (*record_cell(records, r, c)) {
            shape.filled++;
            shape.numbers += looks_numeric(record_cell(records, r, c));
            shape.span = c + 1;
        }
    return shape;
}

// The header is the first record as wide as the table, if it reads as names and what stands above
// it reads as a title: single cells, or anything narrower when numbers follow the names.
static size_t find_header(const Records *records) {
    size_t widest = 0, r = 0;
    for (size_t k = 0; k < min_size(records->count, SAMPLED_RECORDS); k++)
        widest = max_size(widest, shape_of(records, k).span);
    bool are_single = true;
    for (; shape_of(records, r).span < widest; r++)
        are_single = are_single && shape_of(records, r).filled == 1;
    if (r == 0 || r > MOST_TITLE_RECORDS || r + 1 == records->count)
        return 0;
    const Shape names = shape_of(records, r);
    const bool is_header =
        are_single ? 2 * names.numbers < names.filled
                   : names.numbers == 0 && shape_of(records, r + 1).numbers > 0 &&
                         shape_of(records, 0).numbers + 1 >= shape_of(records, 0).filled;
    return is_header ? r : 0;
}

static void check_header(const Records *records, size_t header) {
    const Shape shape = shape_of(records, header);
    if (shape.numbers == shape.filled)
        fail("line %zu holds only numbers, so it may not be a header; use --no-header, or --header "
             "if those are the names",
             records->records[header].line);
}

static void check_footer(const Records *records, size_t width) {
    static const char *const SUMMARIES[] = {"total", "totals", "total:", "grand total", "sum"};
    const size_t last = records->count - 1;
    const char *first = record_cell(records, last, 0);
    bool is_footer = width > 2 && shape_of(records, last).span == 1 && strchr(first, ' ');
    for (size_t k = 0; k < LENGTH(SUMMARIES); k++)
        is_footer |= strcasecmp(first, SUMMARIES[k]) == 0;
    if (is_footer)
        fail("line %zu: '%.60s' looks like a footer; drop it with --skip-footer 1, or keep it with "
             "--skip-footer 0",
             records->records[last].line, first);
}

// Whether the rows' first cells are rising whole numbers, as pandas and R number their rows.
static bool starts_with_row_numbers(const Records *records, size_t body) {
    double previous = -1, value = 0;
    for (size_t r = body; r < records->count; r++, previous = value)
        if (!number_parse(record_cell(records, r, 0), &value) || value <= previous ||
            strpbrk(record_cell(records, r, 0), ".eE"))
            return false;
    return true;
}

static bool is_empty_column(const Records *records, size_t body, size_t c) {
    for (size_t r = body; r < records->count; r++)
        if (*record_cell(records, r, c))
            return false;
    return true;
}

typedef struct {
    size_t count, needed; // columns kept; cells that a row must have
    size_t *source;
    char **names;
} Plan;

static void keep(Plan *plan, size_t source, char *name) {
    plan->source[plan->count] = source;
    plan->names[plan->count++] = name;
    plan->needed = source + 1;
}

static void plan_named(Plan *plan, const Records *records, size_t header) {
    const size_t body = header + 1, width = records->records[header].count;
    for (size_t c = 0; c < width; c++) {
        const char *name = record_cell(records, header, c);
        const bool is_index = c == 0 && width > 1 && (!*name || same(name, "Unnamed: 0"));
        if (!*name && is_empty_column(records, body, c))
            continue;
        if (is_index && starts_with_row_numbers(records, body)) {
            note("dropped the unnamed first column, which numbers the rows");
            continue;
        }
        if (is_index)
            note("the unnamed first column is carried along as '.index'");
        keep(plan, c, text_copy(is_index ? ".index" : name));
    }
}

static void check_width(const Records *records, size_t r, const Plan *plan, size_t width) {
    const Record *record = &records->records[r];
    if (record->count < plan->needed ||
        (record->count > width && shape_of(records, r).span > width))
        fail("line %zu, column %zu: the row has %zu cells, but the first line has %zu; "
             "mend the row, or see --delimiter, --skip and --skip-footer",
             record->line, min_size(record->count, width) + 1, record->count, width);
}

static Table *build(Records *records, size_t body, const Plan *plan, size_t width) {
    for (size_t r = body; r < records->count; r++)
        check_width(records, r, plan, width);
    Table *table = table_new(records->count - body);
    table->lines = NEW(size_t, table->rows);
    table->cells = NEW(const char *, table->rows * plan->count);
    for (size_t i = 0; i < table->rows; i++) {
        table->lines[i] = records->records[body + i].line;
        for (size_t c = 0; c < plan->count; c++) {
            const char *text = record_cell(records, body + i, plan->source[c]);
            table->cells[i * plan->count + c] = is_missing(text) ? "NA" : text;
        }
    }
    table->bytes = records->bytes;
    records->bytes = NULL;
    return table;
}

Table *layout_table(Records *records, Layout layout) {
    if (layout.footer != SIZE_MAX)
        records->count -= min_size(layout.footer, records->count);
    if (records->count == 0)
        fail("the input is empty; expected a header line and rows");
    const bool guesses = !layout.no_header && !layout.is_header_known;
    const size_t header = guesses ? find_header(records) : 0, body = header + !layout.no_header;
    const Record first = records->records[header];
    if (guesses)
        check_header(records, header);
    if (body == records->count)
        fail("the input has a header on line %zu but no rows", first.line);
    if (layout.footer == SIZE_MAX)
        check_footer(records, first.count);
    Plan plan = {.source = NEW(size_t, first.count), .names = NEW(char *, first.count)};
    for (size_t c = 0; layout.no_header && c < first.count; c++)
        keep(&plan, c, text_format("c%zu", c + 1));
    if (!layout.no_header)
        plan_named(&plan, records, header);
    if (plan.count == 0)
        fail("line %zu names no column that has data", first.line);
    Table *table = build(records, body, &plan, first.count);
    table_name_columns(table, (const char *const *)plan.names, plan.count, first.line);
    if (header > 0)
        note("skipped a title; the header is on line %zu", first.line);
    texts_free(plan.names, plan.count);
    free(plan.source);
    records_free(records);
    return table;
}
