#include "table/projected.h"

#include "base/memory.h"
#include "table/tsv_write.h"

void column_need_text(Column *column) {
    if (column)
        column->need = NEEDS_TEXT;
}

void column_omit(Column *column, const size_t *rows, size_t count) {
    column->is_in_line = false;
    for (size_t k = 0; k < count; k++)
        column->texts[rows[k] * column->stride] = "";
}

bool column_is_blank(const Column *column) {
    return column->origin > 0 && column->need == NEEDS_NOTHING;
}

void column_forget(Column *column) {
    if (column->origin == 0 || column->need != NEEDS_TEXT)
        return;
    FREE(column->texts);
    FREE(column->bytes);
    *column = (Column){.table = column->table, .name = column->name, .origin = column->origin};
}

static void fill_part(Column *part, const Column *whole, const Table *projected, size_t first,
                      const Table *batch) {
    if (whole->origin > 0) {
        column_copy(part, batch->columns[whole->origin - 1], NULL);
    } else if (whole->need == NEEDS_NUMBERS) {
        part->numbers = disk_matrix_read(&projected->disk, whole->index, first, batch->rows);
    } else if (whole->numbers) {
        part->numbers = COPY(double, whole->numbers + first, batch->rows);
    } else {
        part->texts = whole->texts + first * whole->stride;
        part->stride = whole->stride;
    }
}

void projected_write_rows(FILE *file, const Table *projected, size_t first, const Table *batch) {
    Table *part = table_new(batch->rows);
    for (size_t c = 0; c < projected->width; c++)
        fill_part(table_append(part, ""), projected->columns[c], projected, first, batch);
    tsv_write_rows(file, part);
    table_free(part);
}
