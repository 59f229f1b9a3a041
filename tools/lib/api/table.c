// The entry points that make a table of the host's arrays, and read one.
#include "api/call.h"
#include "api/handles.h"
#include "base/memory.h"
#include "base/text.h"

#include <unistr.h>

static const char MISSING[] = "NA";

typedef struct {
    size_t rows;
    KpTable **table;
} NewTable;

static void make_table(void *context) {
    const NewTable *call = context;
    require_argument(call->table, "table");
    *call->table = handle_new(call->rows);
}

KpStatus kp_table_new(size_t rows, KpTable **table) {
    CLEAR_RESULT(table);
    return api_call(make_table, &(NewTable){.rows = rows, .table = table});
}

typedef struct {
    KpTable *table;
    const char *name;
    const double *values;
    const int *codes;
    const char *const *texts; // of the levels, or of the rows
    size_t level_count;
} NewColumn;

// Why a model file could not hold the text, or NULL.
static const char *fault_of(const char *text) {
    const size_t length = strlen(text);
    if (u8_check((const uint8_t *)text, length))
        return "is not valid UTF-8; convert it";
    return strcspn(text, "\t\r\n") < length ? "has a tab or a line end; put a space there" : NULL;
}

static HeldColumn start_column(const NewColumn *call, const void *cells, const char *argument) {
    require_argument(call->table, "table");
    require_argument(call->name, "name");
    if (call->table->rows > 0)
        require_argument(cells, argument);
    const size_t number = call->table->width + 1;
    const HeldColumn *namesake = handle_find(call->table, call->name);
    if (number > MOST_COLUMNS)
        fail("more than %d columns, which is the limit", MOST_COLUMNS);
    if (!*call->name)
        fail("column %zu has no name; give it one", number);
    if (fault_of(call->name))
        fail("column %zu: the name '%.80s' %s", number, call->name, fault_of(call->name));
    if (namesake)
        fail("column %zu: '%.80s' is also the name of column %td; rename one", number, call->name,
             namesake - call->table->columns + 1);
    return (HeldColumn){.name = text_copy(call->name)};
}

static void add_numbers(void *context) {
    const NewColumn *call = context;
    HeldColumn column = start_column(call, call->values, "values");
    column.numbers = COPY(double, call->values, call->table->rows);
    for (size_t i = 0; i < call->table->rows; i++)
        if (isinf(column.numbers[i]))
            fail("line %zu, column '%.200s': '%g' is not a finite number; a missing value is NaN",
                 i + 1, call->name, column.numbers[i]);
    handle_adopt_column(call->table, column);
}

KpStatus kp_table_add_numbers(KpTable *table, const char *name, const double *values) {
    return api_call(add_numbers, &(NewColumn){.table = table, .name = name, .values = values});
}

// `place` is what a message calls one of the texts, which it counts from `first`.
static const char **checked_copies(HeldColumn *column, const char *const *texts, size_t count,
                                   const char *place, size_t first) {
    const char **copies = NEW(const char *, count);
    for (size_t k = 0; k < count; k++) {
        copies[k] = texts[k] ? texts[k] : MISSING;
        if (fault_of(copies[k]))
            fail("%s %zu, column '%.200s': '%.80s' %s", place, first + k, column->name, copies[k],
                 fault_of(copies[k]));
    }
    held_copy_texts(column, copies, count);
    return copies;
}

static void add_texts(void *context) {
    const NewColumn *call = context;
    HeldColumn column = start_column(call, call->texts, "texts");
    column.texts = checked_copies(&column, call->texts, call->table->rows, "line", 1);
    handle_adopt_column(call->table, column);
}

KpStatus kp_table_add_texts(KpTable *table, const char *name, const char *const *texts) {
    return api_call(add_texts, &(NewColumn){.table = table, .name = name, .texts = texts});
}

static void add_levels(void *context) {
    const NewColumn *call = context;
    HeldColumn column = start_column(call, call->codes, "codes");
    if (call->level_count > 0)
        require_argument(call->texts, "levels");
    const char **levels = checked_copies(&column, call->texts, call->level_count, "level", 0);
    column.texts = NEW(const char *, call->table->rows);
    for (size_t i = 0; i < call->table->rows; i++) {
        const int code = call->codes[i];
        if (code >= 0 && (size_t)code >= call->level_count)
            fail_usage("line %zu, column '%.200s': the code is %d, but there are %zu levels", i + 1,
                       call->name, code, call->level_count);
        column.texts[i] = code < 0 ? MISSING : levels[code];
    }
    FREE(levels);
    handle_adopt_column(call->table, column);
}

KpStatus kp_table_add_levels(KpTable *table, const char *name, const int *codes,
                             const char *const *levels, size_t level_count) {
    NewColumn call = {
        .table = table, .name = name, .codes = codes, .texts = levels, .level_count = level_count};
    return api_call(add_levels, &call);
}

void kp_table_free(KpTable *table) {
    if (!table)
        return;
    for (HeldColumn *column = table->columns; column < table->columns + table->width; column++) {
        FREE(column->name);
        FREE(column->numbers);
        FREE(column->texts);
        texts_free(column->pools, column->pool_count);
    }
    FREE(table->columns);
    FREE(table);
}

size_t kp_table_rows(const KpTable *table) {
    return table ? table->rows : 0;
}

size_t kp_table_columns(const KpTable *table) {
    return table ? table->width : 0;
}

const char *kp_table_name(const KpTable *table, size_t column) {
    return table && column < table->width ? table->columns[column].name : NULL;
}

const double *kp_table_numbers(const KpTable *table, const char *name) {
    const HeldColumn *column = table && name ? handle_find(table, name) : NULL;
    return column ? column->numbers : NULL;
}

const char *const *kp_table_texts(const KpTable *table, const char *name) {
    const HeldColumn *column = table && name ? handle_find(table, name) : NULL;
    return column ? column->texts : NULL;
}
