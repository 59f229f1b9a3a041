#include "csv/layout.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "csv/header.h"
#include "table/cells.h"

#include <strings.h>

static void check_footer(const Records *records, size_t width) {
    static const char *const SUMMARIES[] = {"total", "totals", "total:", "grand total", "sum"};
    const size_t last = records->count - 1;
    const char *first = record_cell(records, last, 0);
    bool is_footer = width > 2 && record_span(records, last) == 1 && strchr(first, ' ');
    for (size_t k = 0; k < LENGTH(SUMMARIES); k++)
        is_footer |= strcasecmp(first, SUMMARIES[k]) == 0;
    if (is_footer)
        fail_with(SAY_IF_FOOTER, "line %zu: '%.60s' looks like a footer",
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

// Whether every row has one cell more than the header, and a first cell of its own.
static bool may_have_row_names(const Records *records, size_t header) {
    const size_t width = records->records[header].count, body = header + 1;
    Dictionary names = {0};
    for (size_t r = body; r < records->count && records->records[r].count == width + 1; r++)
        dictionary_add(&names, record_cell(records, r, 0));
    const bool all_fit = names.count == records->count - body;
    dictionary_free(&names);
    return all_fit && !records_lack_column(records, body, width);
}

// R's write.table leaves the row names out of the header. But the extra cell could also come from
// a delimiter within a cell, as in 1,5, unless it is a tab or the text is quoted.
static void name_the_row_names(Records *records, size_t header, bool is_known) {
    if (!is_known && (!may_have_row_names(records, header) || record_comment_mark(records, header)))
        return;
    const Record *names = &records->records[header], *row = names + 1;
    if (!is_known && records->dialect.delimiter != '\t' && !(names->is_quoted && row->is_quoted))
        fail_with(SAY_IF_ROW_NAMES,
                  "line %zu, column %zu: every row has one cell more than the header", row->line,
                  row->count);
    record_indent(records, header);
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
        const bool is_index = c == 0 && width > 1 && (!*name || text_equals(name, "Unnamed: 0"));
        if (!*name && records_lack_column(records, body, c))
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

static _Noreturn void fail_as_comment(const Record *suspect, const Record *other,
                                      const char *mark) {
    fail_with_value(DROP_IF_COMMENT, mark, "line %zu has %zu cells, against %zu on line %zu",
                    suspect->line, suspect->count, other->count, other->line);
}

static void check_width(const Records *records, size_t header, size_t r, size_t needed) {
    const Record *record = &records->records[r];
    const size_t width = records->records[header].count;
    if (record->count >= needed && record_span(records, r) <= width)
        return;
    const Record *names = &records->records[header];
    const char *row_mark = record_comment_mark(records, r);
    const char *header_mark = record_comment_mark(records, header);
    if (row_mark)
        fail_as_comment(record, names, row_mark);
    if (header_mark)
        fail_as_comment(names, record, header_mark);
    const bool may_have_blanks = width == 1 && strchr(record_cell(records, header, 0), ' ');
    fail_with(may_have_blanks ? MEND_THE_ROW_OR_CUT_AT_BLANKS : MEND_THE_ROW,
              "line %zu, column %zu: the row has %zu cells, but the first line has %zu",
              record->line, min_size(record->count, width) + 1, record->count, width);
}

static Table *build(const Records *records, size_t body, const Plan *plan, const Missing *missing) {
    Table *table = table_new(records->count - body);
    table->lines = NEW(size_t, table->rows);
    table->cells = NEW(const char *, table->rows * plan->count);
    bool is_told = false;
    for (size_t i = 0; i < table->rows; i++) {
        table->lines[i] = records->records[body + i].line;
        for (size_t c = 0; c < plan->count; c++) {
            const char *text = record_cell(records, body + i, plan->source[c]);
            const char *written = missing_respell(missing, text);
            table->cells[i * plan->count + c] = written;
            if (!is_told && written != text && *written == '"') {
                note("line %zu, column '%.200s': writing %s as %s, so that no later tool takes it "
                     "as missing, and the rest likewise",
                     table->lines[i], plan->names[c], text, written);
                is_told = true;
            }
        }
    }
    return table;
}

static Plan plan_columns(const Records *records, size_t header, bool is_named) {
    const Record *first = &records->records[header];
    Plan plan = {.source = NEW(size_t, first->count), .names = NEW(char *, first->count)};
    if (is_named)
        plan_named(&plan, records, header);
    else
        for (size_t c = 0; c < first->count; c++)
            keep(&plan, c, text_format("c%zu", c + 1));
    if (plan.count == 0)
        fail("line %zu names no column that has data", first->line);
    return plan;
}

Table *layout_table(Records *records, Layout layout) {
    if (layout.footer != SIZE_MAX && layout.footer >= records->count)
        fail_with(DROP_A_SHORTER_FOOTER, "a footer of %zu rows leaves the input empty",
                  layout.footer);
    if (layout.footer != SIZE_MAX)
        records->count -= layout.footer;
    const bool guesses = !layout.no_header && !layout.is_header_known;
    const size_t header =
        guesses && !layout.has_row_names ? header_find(records, &layout.missing) : 0;
    const size_t body = header + !layout.no_header, line = records->records[header].line;
    if (!layout.no_header && body < records->count)
        name_the_row_names(records, header, layout.has_row_names);
    if (guesses)
        header_check(records, header, &layout.missing);
    if (body == records->count)
        fail("the input has a header on line %zu but no rows", line);
    if (layout.footer == SIZE_MAX)
        check_footer(records, records->records[header].count);
    const Plan plan = plan_columns(records, header, !layout.no_header);
    for (size_t r = body; r < records->count; r++)
        check_width(records, header, r, plan.needed);
    Table *table = build(records, body, &plan, &layout.missing);
    table_name_columns(table, (const char *const *)plan.names, plan.count, line);
    if (header > 0)
        note("skipped a title; the header is on line %zu", line);
    if (guesses)
        header_warn(records, header, &layout.missing);
    table->bytes = records->bytes;
    records->bytes = NULL;
    texts_free(plan.names, plan.count);
    free(plan.source);
    records_free(records);
    return table;
}
