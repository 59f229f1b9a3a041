#include "frame/weights.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "table/cells.h"
#include "table/outline.h"

const Column *weight_column(const Table *table, NameList name) {
    return name.count > 0 ? sole_column(table, name) : table_find(table, FIT_WEIGHT);
}

void put_weights(Table *table, const Column *column) {
    if (!text_equals(column->name, FIT_WEIGHT))
        table_adopt_texts(table, FIT_WEIGHT, column_cells(column, NULL, table->rows));
}

Column *source_of_weights(const Table *table) {
    const Column *copy = table_find(table, FIT_WEIGHT);
    Column *source = NULL;
    for (size_t c = 0; copy && c < table->width; c++) {
        Column *column = table->columns[c];
        const bool is_feature = column->name[0] != '.';
        if (column == copy || !(table->is_outline ? is_feature && column->need == NEEDS_TEXT
                                                  : columns_agree(table, column, copy)))
            continue;
        if (!is_feature) // the weights were set aside, so a feature like them is meant
            return NULL;
        source = source ? source : column;
    }
    return source;
}

void need_weights(Table *head, NameList name) {
    column_need_text(name.count > 0 ? sole_column(head, name) : source_of_weights(head));
    column_need_text(table_find(head, FIT_WEIGHT));
}

double *weigh_rows(const Table *table, const Column *column, size_t *rows, size_t *count) {
    if (!column)
        return filled(*count, 1);
    double *weight = column_numbers(table, column, rows, *count, "the row needs a weight");
    size_t kept = 0;
    for (size_t k = 0; k < *count; k++) {
        if (weight[k] < 0)
            fail_at_cell_with(IGNORE_THE_WEIGHTS, table, column, rows[k], "is a negative weight");
        rows[kept] = rows[k];
        weight[kept] = weight[k];
        kept += weight[k] > 0;
    }
    *count = kept;
    return weight;
}

double *weigh_as_copies(const Table *table, const Column *column, size_t *rows, size_t *count) {
    double *weight = weigh_rows(table, column, rows, count);
    if (*count == 0)
        fail("every row to fit has the weight 0");
    scale_by(weight, 1 / fmin(weight[argmax(weight, *count)], 1), *count);
    return weight;
}
