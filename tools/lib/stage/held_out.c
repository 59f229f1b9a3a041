#include "stage/held_out.h"

#include "base/message.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "table/cells.h"

#include <stdlib.h>

bool has_calib_rows(const Table *table) {
    size_t count = 0;
    free(rows_in_set(table, SET_CALIB, &count));
    return count > 0;
}

static const Column *held_out_pred(const Table *table, const HeldOut *held) {
    return held->source == OUT_OF_FOLD ? needed_column(table, ".cv", CROSS_VALIDATE_FIRST)
                                       : pred_column(table);
}

HeldOut held_out_rows(const Table *table, Source source) {
    HeldOut held = {.source = source};
    held.rows = rows_in_set(table, source == ON_CALIB_ROWS ? SET_CALIB : SET_TRAIN, &held.count);
    held.count = keep_labeled(table, held.rows, held.count, "fitted");
    if (source == OUT_OF_FOLD) // a row of weight zero has none
        held.count = keep_present(held_out_pred(table, &held), held.rows, held.count);
    if (held.count == 0)
        fail("column '.cv' has no score on any train row");
    return held;
}

double *held_out_predictions(const Table *table, const HeldOut *held, const char *need) {
    return column_numbers(table, held_out_pred(table, held), held->rows, held->count, need);
}

const Column *held_out_sd(const Table *table, const HeldOut *held) {
    return table_find(table, held->source == OUT_OF_FOLD ? ".cv_sd" : ".sd");
}
