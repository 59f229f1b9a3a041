#include "frame/weights.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "table/cells.h"
#include "table/projected.h"

const Column *weight_column(const Table *table, NameList name) {
    return name.count > 0 ? sole_column(table, name) : table_find(table, FIT_WEIGHT);
}

void put_weights(Table *table, const Column *column) {
    if (text_equals(column->name, FIT_WEIGHT))
        return;
    table_put_copy(table, FIT_WEIGHT, column);
    table_drop(table, WEIGHED_BY);
    if (column->name[0] != '.')
        table_put_constant(table, WEIGHED_BY, column->name);
}

const Column *weights_if_whole(const Column *column, NameList name, const size_t *rows,
                               size_t count) {
    for (size_t k = 0; column && name.count == 0 && k < count; k++)
        if (cell_is_missing(column, rows[k])) {
            warn("column '%.200s' has gaps in these rows, so they all count the same",
                 column->name);
            return NULL;
        }
    return column;
}

Column *source_of_weights(const Table *table) {
    const Column *name = table_find(table, WEIGHED_BY);
    return name && table->rows > 0 ? table_find(table, cell(name, 0)) : NULL;
}

void need_weights(Table *head, NameList name) {
    column_need_text(name.count > 0 ? sole_column(head, name) : source_of_weights(head));
    column_need_text(table_find(head, FIT_WEIGHT));
    column_need_text(table_find(head, WEIGHED_BY));
}

double *weigh_rows(const Column *column, size_t *rows, size_t *count) {
    if (!column)
        return filled(*count, 1);
    double *weight = column_numbers(column, rows, *count, "the row needs a weight");
    size_t kept = 0;
    for (size_t k = 0; k < *count; k++) {
        if (weight[k] < 0)
            fail_at_cell_with(IGNORE_THE_WEIGHTS, column, rows[k], "is a negative weight");
        rows[kept] = rows[k];
        weight[kept] = weight[k];
        kept += weight[k] > 0;
    }
    *count = kept;
    return weight;
}

double *weigh_as_copies(const Column *column, size_t *rows, size_t *count) {
    double *weight = weigh_rows(column, rows, count);
    if (*count == 0)
        fail("every row to fit has the weight 0");
    scale_by(weight, 1 / fmin(largest(weight, *count), 1), *count);
    return weight;
}
