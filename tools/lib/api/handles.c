#include "api/handles.h"

#include "api/call.h"
#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "table/cells.h"

// The array of columns is made at once, so that it belongs to no later call that might fail.
KpTable *handle_new(size_t rows) {
    KpTable *handle = NEW(KpTable, 1);
    *handle = (KpTable){.rows = rows, .columns = NEW(HeldColumn, 1)};
    return handle;
}

HeldColumn *handle_find(const KpTable *handle, const char *name) {
    for (size_t c = 0; c < handle->width; c++)
        if (text_equals(handle->columns[c].name, name))
            return &handle->columns[c];
    return NULL;
}

HeldColumn *handle_adopt_column(KpTable *handle, HeldColumn column) {
    if ((handle->width & (handle->width - 1)) == 0) // doubles at each power of two
        handle->columns = RESIZE(HeldColumn, handle->columns, 2 * handle->width + 1);
    handle->columns[handle->width] = column;
    return &handle->columns[handle->width++];
}

void held_copy_texts(HeldColumn *column, const char **texts, size_t count) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += strlen(texts[i]) + 1;
    column->pools = RESIZE(char *, column->pools, column->pool_count + 1);
    char *next = column->pools[column->pool_count++] = NEW(char, bytes);
    for (size_t i = 0; i < count; i++) {
        const char *copy = next;
        next = stpcpy(next, texts[i]) + 1;
        texts[i] = copy;
    }
}

void require_rows(const KpTable *handle, const char *name) {
    require_argument(handle, name);
    if (handle->rows == 0)
        fail("the table has no rows");
    if (handle->width == 0)
        fail("the table has no columns");
}

// The stages read these columns only as text, since no stage writes numbers there.
static bool holds_words(const char *name) {
    const char *role = strrchr(name, '.');
    return text_is_among(name, (const char *[]){".set", WEIGHED_BY, POSITIVE_LABEL, NULL}) ||
           (name[0] == '.' && text_equals(role + 1, FIT_TASK));
}

Table *handle_view(const KpTable *handle, size_t first, size_t count) {
    Table *table = table_new(count);
    table->lines = NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        table->lines[i] = first + i + 1;
    for (const HeldColumn *held = handle->columns; held < handle->columns + handle->width; held++) {
        Column *column = table_append(table, held->name);
        if (held->numbers)
            column_adopt_numbers(column, COPY(double, held->numbers + first, count));
        else
            column_adopt_texts(column, COPY(const char *, held->texts + first, count));
        if (held->numbers && holds_words(held->name))
            column_editable_cells(column);
    }
    return table;
}

// Indicators and the members of a set are 0 or 1, which the stages keep as text.
static bool is_numeric(const Column *column) {
    return column->numbers || column->sparse || role_after(column, NULL, "in=");
}

static HeldColumn *append_like(KpTable *handle, const Column *column) {
    HeldColumn held = {.name = text_copy(column->name)};
    if (is_numeric(column))
        held.numbers = filled(handle->rows, NAN);
    else
        held.texts = NEW(const char *, handle->rows);
    for (size_t i = 0; held.texts && i < handle->rows; i++)
        held.texts[i] = "";
    return handle_adopt_column(handle, held);
}

static void put_numbers(double *numbers, const Column *column) {
    for (size_t i = 0; i < column->table->rows; i++)
        if (column->numbers)
            numbers[i] = column->numbers[i];
        else if (!cell_number(column, i, &numbers[i]))
            numbers[i] = NAN;
}

static void put_texts(HeldColumn *held, size_t first, const Column *column) {
    Table *view = column_view(column);
    memcpy(held->texts + first, column_editable_cells(view->columns[0]),
           view->rows * sizeof(char *));
    held_copy_texts(held, held->texts + first, view->rows);
    table_free(view);
}

void handle_put(KpTable *handle, size_t first, const Column *column) {
    HeldColumn *held = handle_find(handle, column->name);
    held = held ? held : append_like(handle, column);
    if (held->numbers)
        put_numbers(held->numbers + first, column);
    if (held->texts)
        put_texts(held, first, column);
}
