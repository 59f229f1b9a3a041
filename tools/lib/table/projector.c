#include "table/projector.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "table/cells.h"

enum { RECENT = 256 };

// One column's text. Cells that repeat, such as labels, mostly share theirs.
typedef struct {
    char *bytes;
    size_t size, capacity;
    size_t *starts;        // of each row's cell
    size_t recent[RECENT]; // a cache of starts, indexed by the hash of their text
} Pool;

struct Projector {
    Table *table;
    size_t capacity; // in rows
    Pool **pools;    // for each column that needs text
};

Projector *projector_new(const Table *head, DiskMatrix disk) {
    Table *table = table_new(0);
    Pool **pools = NEW(Pool *, head->width);
    table->disk = disk;
    table->is_projected = true;
    for (size_t c = 0; c < head->width; c++) {
        Column *column = table_append(table, head->columns[c]->name);
        column->origin = c + 1;
        column->need = head->columns[c]->need;
        if (is_on_disk(column))
            column->index = table->disk.width++;
        else if (column->need == NEEDS_TEXT)
            pools[c] = NEW(Pool, 1);
    }
    return COPY(Projector, (&(Projector){.table = table, .pools = pools}), 1);
}

static size_t pool_add(Pool *pool, const char *text) {
    size_t *start = &pool->recent[hash_text(HASH_START, text) % RECENT];
    if (pool->size > 0 && text_equals(pool->bytes + *start, text))
        return *start;
    const size_t size = strlen(text) + 1;
    if (pool->size + size > pool->capacity) {
        memory_require((double)pool->size / 4, "holding a column", USE_FEWER_ROWS);
        pool->capacity = pool->size + pool->size / 4 + size;
        pool->bytes = RESIZE(char, pool->bytes, pool->capacity);
    }
    memcpy(pool->bytes + pool->size, text, size);
    *start = pool->size;
    pool->size += size;
    return *start;
}

static void reserve_rows(Projector *projector, size_t rows) {
    if (rows <= projector->capacity)
        return;
    Table *table = projector->table;
    projector->capacity = rows + rows / 4;
    memory_require(bytes_for(rows / 4, 1), "reading on", USE_FEWER_ROWS);
    table->lines = RESIZE(size_t, table->lines, projector->capacity);
    for (Pool **pool = projector->pools; pool < projector->pools + table->width; pool++)
        if (*pool)
            (*pool)->starts = RESIZE(size_t, (*pool)->starts, projector->capacity);
}

static double *numbers_or_gaps(const Column *column) {
    const size_t n = column->table->rows;
    size_t *rows = first_numbers(n);
    const size_t count = keep_present(column, rows, n);
    double *present = column_numbers(column, rows, count, ""), *values = filled(n, NAN);
    for (size_t k = 0; k < count; k++)
        values[rows[k]] = present[k];
    FREE(present);
    FREE(rows);
    return values;
}

// The columns without gaps are parsed together, row by row, which is quicker.
static void write_to_disk(const Table *table, const Table *batch) {
    Column **whole = NEW(Column *, table->disk.width);
    size_t width = 0;
    for (size_t c = 0; c < table->width; c++)
        if (table->columns[c]->need == NEEDS_NUMBERS)
            whole[width++] = batch->columns[c];
    double *x = table_numbers(batch, whole, width, ENCODE_OR_IGNORE);
    for (size_t c = 0, d = 0; c < table->width; c++) {
        const Column *column = table->columns[c];
        if (!is_on_disk(column))
            continue;
        double *values = column->need == NEEDS_NUMBERS ? column_of(x, batch->rows, width, d++)
                                                       : numbers_or_gaps(batch->columns[c]);
        disk_matrix_write(&table->disk, column->index, table->rows, batch->rows, values);
        FREE(values);
    }
    FREE(x);
    FREE(whole);
}

void projector_add(Projector *projector, const Table *batch) {
    Table *table = projector->table;
    reserve_rows(projector, table->rows + batch->rows + 1);
    memcpy(table->lines + table->rows, batch->lines, batch->rows * sizeof *table->lines);
    for (size_t c = 0; c < table->width; c++) {
        Pool *pool = projector->pools[c];
        for (size_t i = 0; pool && i < batch->rows; i++)
            pool->starts[table->rows + i] = pool_add(pool, cell(batch->columns[c], i));
    }
    if (table->disk.width > 0)
        write_to_disk(table, batch);
    table->rows += batch->rows;
}

static void adopt_pool(Column *column, Pool *pool, size_t rows) {
    column->texts = NEW(const char *, rows);
    column->stride = 1;
    column->owns_texts = true;
    column->bytes = pool->bytes;
    for (size_t i = 0; i < rows; i++)
        column->texts[i] = pool->bytes + pool->starts[i];
    FREE(pool->starts);
    FREE(pool);
}

Table *projector_close(Projector *projector) {
    Table *table = projector->table;
    for (size_t c = 0; c < table->width; c++)
        if (projector->pools[c])
            adopt_pool(table->columns[c], projector->pools[c], table->rows);
    FREE(projector->pools);
    FREE(projector);
    return table;
}
