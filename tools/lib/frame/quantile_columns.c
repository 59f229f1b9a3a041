#include "frame/quantile_columns.h"

#include "base/memory.h"
#include "base/message.h"
#include "frame/prediction_names.h"
#include "table/cells.h"

static void insert(QuantileColumns *found, double level, const Column *column) {
    size_t k = found->count++;
    for (; k > 0 && found->levels[k - 1] >= level; k--) {
        if (found->levels[k - 1] == level)
            fail("columns '%.80s' and '%.80s' have the same level; drop one",
                 found->columns[k - 1]->name, column->name);
        found->levels[k] = found->levels[k - 1];
        found->columns[k] = found->columns[k - 1];
    }
    found->levels[k] = level;
    found->columns[k] = column;
}

QuantileColumns quantile_columns(const Table *table) {
    QuantileColumns found = {.levels = NEW(double, table->width),
                             .columns = NEW(const Column *, table->width)};
    for (size_t c = 0; c < table->width; c++) {
        const Column *column = table->columns[c];
        const char *text = role_after(column, NULL, "q=");
        if (!text)
            continue;
        double level = 0;
        if (!number_parse(text, &level) || level <= 0 || level >= 1)
            fail("column '%.80s': a quantile's level is a number above 0 and below 1, as in "
                 "'.q=0.9'; rename or drop the column",
                 column->name);
        insert(&found, level, column);
    }
    return found;
}

void quantile_columns_free(QuantileColumns *quantiles) {
    FREE(quantiles->levels);
    FREE(quantiles->columns);
}

double *read_quantiles(const QuantileColumns *quantiles, const size_t *rows, size_t count) {
    double *all = NEW(double, quantiles->count *count);
    for (size_t k = 0; k < quantiles->count; k++) {
        double *values = column_numbers(quantiles->columns[k], rows, count,
                                        "a predicted row needs every quantile");
        for (size_t i = 0; i < count; i++)
            all[i * quantiles->count + k] = values[i];
        FREE(values);
    }
    return all;
}
