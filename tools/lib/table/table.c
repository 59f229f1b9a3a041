#include "table/table.h"

#include "base/attempt.h"
#include "base/dictionary.h"
#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"

Table *table_new(size_t rows) {
    Table *table = NEW(Table, 1);
    table->rows = rows;
    return table;
}

size_t *lines_of_rows(const Table *table, const size_t *rows, size_t count) {
    size_t *lines = NEW(size_t, count);
    for (size_t k = 0; k < count; k++)
        lines[k] = table->lines[listed_row(rows, k)];
    return lines;
}

const char **column_cells(const Column *column, const size_t *rows, size_t count) {
    const char **texts = NEW(const char *, count);
    for (size_t k = 0; k < count; k++)
        texts[k] = cell(column, listed_row(rows, k));
    return texts;
}

bool columns_agree(const Column *a, const Column *b) {
    for (size_t i = 0; i < a->table->rows; i++)
        if (!text_equals(CELL_TEXT(a, i), CELL_TEXT(b, i)))
            return false;
    return true;
}

Table *table_view(const Table *table, const size_t *rows, size_t count) {
    Table *view = table_new(count);
    view->lines = lines_of_rows(table, rows, count);
    for (size_t c = 0; c < table->width; c++)
        column_copy(table_append(view, table->columns[c]->name), table->columns[c], rows);
    return view;
}

Table *column_view(const Column *column) {
    Table *view = table_new(column->table->rows);
    table_put_copy(view, column->name, column);
    return view;
}

// The task rests on the dotted columns, and every column's kind on which rows are train rows.
static void forget_schema(Column *column) {
    Table *table = column->table;
    column->schema = (ColumnSchema){0};
    if (column->name[0] != '.')
        return;
    table->task.is_known = false;
    for (size_t c = 0; text_equals(column->name, ".set") && c < table->width; c++)
        table->columns[c]->schema = (ColumnSchema){0};
}

static char *keep(Table *table, char *bytes) {
    if ((table->kept_count & (table->kept_count - 1)) == 0) // doubles at each power of two
        table->kept = RESIZE(char *, table->kept, 2 * table->kept_count + 1);
    return table->kept[table->kept_count++] = bytes;
}

static void free_values(Column *column) {
    if (column->owns_texts)
        FREE(column->texts);
    if (column->sparse)
        sparse_release(column->sparse);
    FREE(column->numbers);
    FREE(column->bytes);
}

// The table takes over the column's own text, which a copy may have borrowed.
static void clear_values(Column *column) {
    forget_schema(column);
    if (column->bytes)
        keep(column->table, column->bytes);
    column->bytes = NULL;
    free_values(column);
    *column = (Column){.table = column->table, .name = column->name};
}

static void column_free(Column *column) {
    free_values(column);
    FREE(column->name);
    FREE(column);
}

void table_free(Table *table) {
    for (size_t c = 0; c < table->width; c++)
        column_free(table->columns[c]);
    FREE(table->columns);
    FREE(table->lines);
    FREE(table->bytes);
    FREE(table->cells);
    release(table->disk.file, close_file);
    texts_free(table->kept, table->kept_count);
    FREE(table);
}

Column *table_append(Table *table, const char *name) {
    if (table->width == MOST_COLUMNS)
        fail("more than %d columns, which is the limit", MOST_COLUMNS);
    if ((table->width & (table->width - 1)) == 0) // doubles at each power of two
        table->columns = RESIZE(Column *, table->columns, 2 * table->width + 1);
    Column *column = table->columns[table->width++] = NEW(Column, 1);
    *column = (Column){.table = table, .name = text_copy(name)};
    return column;
}

void table_name_columns(Table *table, const char *const *names, size_t count, size_t line) {
    Dictionary seen = {0};
    for (size_t c = 0; c < count; c++) {
        if (names[c][0] == '\0')
            fail("line %zu, column %zu: the column has no name; give it one", line, c + 1);
        const size_t first = dictionary_add(&seen, names[c]);
        if (first != c)
            fail("line %zu, column %zu: '%.80s' is also the name of column %zu; rename one", line,
                 c + 1, names[c], first + 1);
        Column *column = table_append(table, names[c]);
        column->texts = table->cells + c;
        column->stride = count;
    }
    dictionary_free(&seen);
}

Column *table_find(const Table *table, const char *name) {
    for (size_t c = 0; c < table->width; c++)
        if (text_equals(table->columns[c]->name, name))
            return table->columns[c];
    return NULL;
}

static char *first_names(const Table *table) {
    enum { LISTED = 8 };
    char *list = text_copy("");
    for (size_t c = 0; c < min_size(table->width, LISTED); c++)
        text_extend(&list, "%s'%.40s'", c > 0 ? ", " : "", table->columns[c]->name);
    if (table->width > LISTED)
        text_extend(&list, " and %zu more", table->width - LISTED);
    return list;
}

Column *table_require(const Table *table, const char *name, const char *wanted_by) {
    Column *column = table_find(table, name);
    if (column)
        return column;
    Suggestion suggestion = {.typed = name};
    for (size_t c = 0; c < table->width; c++)
        suggest(&suggestion, table->columns[c]->name);
    if (suggestion_is_near(&suggestion))
        fail("no column '%.200s' for %s; the nearest name is '%.200s'", name, wanted_by,
             suggestion.nearest);
    fail("no column '%.200s' for %s; the table has %s", name, wanted_by, first_names(table));
}

Column **table_find_all(const Table *table, char *const *names, size_t count) {
    Dictionary present = {0};
    for (size_t c = 0; c < table->width; c++)
        dictionary_add(&present, table->columns[c]->name);
    Column **columns = NEW(Column *, count);
    for (size_t k = 0; k < count; k++) {
        const size_t c = dictionary_find(&present, names[k]);
        columns[k] = c == ABSENT ? NULL : table->columns[c];
    }
    dictionary_free(&present);
    return columns;
}

Column **table_require_all(const Table *table, char *const *names, size_t count) {
    Column **columns = table_find_all(table, names, count);
    for (size_t k = 0; k < count; k++)
        if (!columns[k])
            table_require(table, names[k], "the model");
    return columns;
}

void column_adopt_numbers(Column *column, double *numbers) {
    clear_values(column);
    column->numbers = numbers;
}

void column_adopt_texts(Column *column, const char **texts) {
    clear_values(column);
    column->texts = texts;
    column->stride = 1;
    column->owns_texts = true;
}

// All the rows of a typed or a sparse column are shared rather than copied.
void column_copy(Column *to, const Column *from, const size_t *rows) {
    const size_t count = to->table->rows;
    if (from->numbers) {
        column_adopt_numbers(to, rows ? gather(from->numbers, 1, rows, count)
                                      : COPY(double, from->numbers, count));
    } else if (rows || from->owns_texts) {
        column_adopt_texts(to, column_cells(from, rows, count));
    } else if (from->sparse) {
        column_set_sparse(to, from->sparse, from->index);
    } else {
        const Column typed = *from;
        clear_values(to);
        to->texts = typed.texts;
        to->stride = typed.stride;
        to->is_in_line = typed.is_in_line;
    }
}

void column_set_sparse(Column *column, SparseRows *sparse, size_t index) {
    sparse_hold(sparse);
    clear_values(column);
    column->sparse = sparse;
    column->index = index;
}

void column_rename(Column *column, const char *name) {
    char *copy = text_copy(name);
    forget_schema(column);
    FREE(column->name);
    column->name = copy;
    forget_schema(column);
}

static Column *find_or_append(Table *table, const char *name) {
    Column *column = table_find(table, name);
    return column ? column : table_append(table, name);
}

void table_adopt_numbers(Table *table, const char *name, double *numbers) {
    column_adopt_numbers(find_or_append(table, name), numbers);
}

void table_adopt_texts(Table *table, const char *name, const char **texts) {
    column_adopt_texts(find_or_append(table, name), texts);
}

void table_put_copy(Table *table, const char *name, const Column *column) {
    column_copy(find_or_append(table, name), column, NULL);
}

void table_put_labels(Table *table, const char *name, char *const *labels, size_t count,
                      const double *classes) {
    const char **kept = NEW(const char *, count), **texts = NEW(const char *, table->rows);
    for (size_t c = 0; c < count; c++)
        kept[c] = table_keep_text(table, labels[c]);
    for (size_t i = 0; i < table->rows; i++)
        texts[i] = isnan(classes[i]) ? "NaN" : kept[(size_t)classes[i]];
    table_adopt_texts(table, name, texts);
    FREE(kept);
}

void table_put_constant(Table *table, const char *name, const char *text) {
    const char *kept = table_keep_text(table, text), **texts = NEW(const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        texts[i] = kept;
    table_adopt_texts(table, name, texts);
}

const char *table_keep_text(Table *table, const char *text) {
    return keep(table, text_copy(text));
}

void table_take_texts(Table *table, Table *from) {
    while (from->kept_count > 0)
        keep(table, from->kept[--from->kept_count]);
}

const char **column_editable_cells(Column *column) {
    Table *table = column->table;
    char *printed = column->numbers ? keep(table, NEW(char, table->rows *NUMBER_TEXT)) : NULL;
    const char **texts = NEW(const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        texts[i] = printed ? cell_text(column, i, printed + i * NUMBER_TEXT) : cell(column, i);
    column_adopt_texts(column, texts);
    return texts;
}

void table_replace_columns(Table *table, Table *from) {
    const Table old = *table;
    table->rows = from->rows;
    table->width = from->width;
    table->columns = from->columns;
    table->task = from->task;
    for (size_t c = 0; c < table->width; c++)
        table->columns[c]->table = table;
    from->width = old.width;
    from->columns = old.columns;
    table_take_texts(table, from);
    table_free(from);
}

bool table_move_last(Table *table, const char *name) {
    Column *moved = table_find(table, name);
    if (!moved)
        return false;
    size_t kept = 0;
    for (size_t c = 0; c < table->width; c++)
        if (table->columns[c] != moved)
            table->columns[kept++] = table->columns[c];
    table->columns[kept] = moved;
    return true;
}

void table_drop(Table *table, const char *name) {
    if (!table_move_last(table, name))
        return;
    clear_values(table->columns[table->width - 1]);
    column_free(table->columns[--table->width]);
}
