#include "csv/layout.h"

#include "base/memory.h"
#include "base/text.h"
#include "csv/header.h"
#include "csv/row_names.h"
#include "csv/title.h"

#include <strings.h>

static void check_footer(const Records *records, size_t width) {
    static const char *const SUMMARIES[] = {"total", "totals", "total:", "grand total", "sum"};
    const size_t last = records->count - 1;
    const char *first = record_cell(records, last, 0);
    bool is_footer = width > 2 && record_width(records, last) == 1 && strchr(first, ' ');
    for (size_t k = 0; k < LENGTH(SUMMARIES); k++)
        is_footer |= strcasecmp(first, SUMMARIES[k]) == 0;
    if (is_footer)
        fail_with(SAY_IF_FOOTER, "line %zu: '%.60s' looks like a footer",
                  records->records[last].line, first);
}

typedef struct {
    size_t count;         // of the columns that are kept
    size_t needed, width; // the fewest and the most cells that a row may have
    size_t *source;
    char **names;
} ColumnPlan;

static void keep_column(ColumnPlan *plan, size_t source, char *name) {
    plan->source[plan->count] = source;
    plan->names[plan->count++] = name;
    plan->needed = source + 1;
}

static void plan_named(ColumnPlan *plan, const Records *records, size_t header) {
    const size_t body = header + 1, width = records->records[header].count;
    for (size_t c = 0; c < width; c++) {
        const char *name = record_cell(records, header, c);
        const bool is_index = c == 0 && width > 1 && (!*name || text_equals(name, "Unnamed: 0"));
        if (!*name && is_empty_column(records, body, c))
            continue;
        if (is_index && starts_with_row_numbers(records, body)) {
            note("dropped the unnamed first column, which numbers the rows");
            continue;
        }
        if (is_index)
            note("the unnamed first column is carried along as '.index'");
        keep_column(plan, c, text_copy(is_index ? ".index" : name));
    }
}

static _Noreturn void fail_as_comment(const Record *suspect, const Record *other,
                                      const char *mark) {
    fail_with_value(DROP_IF_COMMENT, mark, "line %zu has %zu cells, against %zu on line %zu",
                    suspect->line, suspect->count, other->count, other->line);
}

static void check_width(const Records *records, size_t header, size_t r, const ColumnPlan *plan) {
    const Record *record = &records->records[r];
    const size_t needed = plan->needed, width = plan->width;
    if (record->count >= needed && record_width(records, r) <= width)
        return;
    const Record *names = &records->records[header];
    const char *row_mark = record_comment_mark(records, r);
    const char *header_mark = record_comment_mark(records, header);
    if (row_mark)
        fail_as_comment(record, names, row_mark);
    if (header_mark)
        fail_as_comment(names, record, header_mark);
    const bool may_have_blanks = width == 1 && strchr(record_cell(records, header, 0), ' ');
    const Remedy remedy = record->count < needed ? PAD_THE_ROW
                          : may_have_blanks      ? MEND_THE_ROW_OR_CUT_AT_BLANKS
                                                 : MEND_THE_ROW;
    fail_with(remedy, "line %zu, column %zu: the row has %zu cells, but the first line has %zu",
              record->line, min_size(record->count, width) + 1, record->count, width);
}

static Table *gather_cells(const Records *records, size_t body, const ColumnPlan *plan,
                           const Missing *missing) {
    Table *table = table_new(records->count - body);
    table->lines = NEW(size_t, table->rows);
    table->cells = NEW(const char *, table->rows * plan->count);
    bool is_noted = false;
    for (size_t i = 0; i < table->rows; i++) {
        table->lines[i] = records->records[body + i].line;
        for (size_t c = 0; c < plan->count; c++) {
            const char *text = record_cell(records, body + i, plan->source[c]);
            const char *written = missing_normalize(missing, text);
            table->cells[i * plan->count + c] = written;
            if (!is_noted && written != text && *written == '"') {
                note("line %zu, column '%.200s': writing %s as %s, so that no later tool takes it "
                     "as missing, and the rest likewise",
                     table->lines[i], plan->names[c], text, written);
                is_noted = true;
            }
        }
    }
    return table;
}

static ColumnPlan plan_columns(const Records *records, size_t header, const Layout *layout) {
    const Record *first = &records->records[header];
    size_t width = first->count;
    for (size_t r = header; layout->no_header && layout->pads && r < records->count; r++)
        width = max_size(width, record_width(records, r));
    ColumnPlan plan = {.width = width, .source = NEW(size_t, width), .names = NEW(char *, width)};
    if (layout->no_header)
        for (size_t c = 0; c < width; c++)
            keep_column(&plan, c, text_format("c%zu", c + 1));
    else
        plan_named(&plan, records, header);
    if (layout->pads)
        plan.needed = 0;
    if (plan.count == 0)
        fail("line %zu names no column that has data", first->line);
    return plan;
}

static Table *table_from(const Records *records, size_t header, const Layout *layout) {
    const size_t body = layout->no_header ? header : header + 1;
    const size_t line = records->records[header].line;
    if (body == records->count)
        fail("the input has a header on line %zu but no rows", line);
    if (layout->footer == SIZE_MAX)
        check_footer(records, records->records[header].count);
    const ColumnPlan plan = plan_columns(records, header, layout);
    for (size_t r = body; r < records->count; r++)
        check_width(records, header, r, &plan);
    Table *table = gather_cells(records, body, &plan, &layout->missing);
    table_name_columns(table, (const char *const *)plan.names, plan.count, line);
    texts_free(plan.names, plan.count);
    FREE(plan.source);
    return table;
}

static void drop_footer(Records *records, size_t count) {
    if (count >= records->count)
        fail_with(DROP_A_SHORTER_FOOTER, "a footer of %zu rows leaves the input empty", count);
    records->count -= count;
}

static void drop_after_header(Records *records, size_t header, size_t count) {
    const size_t below = records->count - header - 1;
    if (count >= below)
        fail_with(DROP_FEWER_ROWS, "dropping %zu rows below the header leaves none", count);
    Record *body = &records->records[header + 1];
    memmove(body, body + count, (below - count) * sizeof *body);
    records->count -= count;
}

static RowNames row_names_of(const Records *records, size_t header, const Layout *layout) {
    if (layout->no_header || header + 1 == records->count)
        return NO_ROW_NAMES;
    return layout->has_row_names ? ROW_NAMES : row_names_guess(records, header);
}

Table *layout_table(Records *records, const Layout *layout) {
    if (layout->footer != SIZE_MAX)
        drop_footer(records, layout->footer);
    const bool guesses = !layout->no_header && !layout->is_header_known;
    const size_t header =
        guesses && !layout->has_row_names ? title_length(records, &layout->missing) : 0;
    if (layout->after_header > 0)
        drop_after_header(records, header, layout->after_header);
    const RowNames row_names = row_names_of(records, header, layout);
    if (row_names != NO_ROW_NAMES)
        record_prepend_cell(records, header);
    if (guesses)
        header_check(records, header, &layout->missing);
    Table *table = table_from(records, header, layout);
    if (header > 0)
        title_report(records, header);
    if (row_names == LIKELY_ROW_NAMES)
        warn_with(CONFIRM_ROW_NAMES, "every row has one cell more than the header, and its first "
                                     "is taken as the row's name");
    if (guesses)
        header_warn(records, header, &layout->missing);
    return table;
}
