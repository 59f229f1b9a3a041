#include "stage/held_out.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "frame/dependence.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "frame/weights.h"
#include "select/partition.h"
#include "table/cells.h"

#include <stdlib.h>

enum { FEWEST_IN_A_HALF = 10 };

bool has_calib_rows(const Table *table) {
    size_t count = 0;
    FREE(rows_in_set(table, SET_CALIB, &count));
    return count > 0;
}

static const Column *held_out_pred(const Table *table, const HeldOut *held) {
    return held->source == OUT_OF_FOLD ? needed_column(table, ".cv", CROSS_VALIDATE_FIRST)
                                       : pred_column(table);
}

HeldOut held_out_rows(const Table *table, Source source, NameList weight) {
    HeldOut held = {.source = source};
    held.rows = rows_in_set(table, source == ON_CALIB_ROWS ? SET_CALIB : SET_TRAIN, &held.count);
    held.count = keep_labeled(table, held.rows, held.count, "fitted");
    if (source == OUT_OF_FOLD) // a row of weight zero has none, nor has the earliest fold in time
        held.count = keep_present(held_out_pred(table, &held), held.rows, held.count);
    if (held.count == 0)
        fail("column '.cv' has no score on any train row");
    const Column *weights =
        weights_if_whole(weight_column(table, weight), weight, held.rows, held.count);
    held.weight = weigh_as_copies(weights, held.rows, &held.count);
    held.group = groups_of(table, held.rows, held.count);
    held.time = times_of(table, held.rows, held.count);
    return held;
}

void held_out_free(HeldOut *held) {
    FREE(held->rows);
    FREE(held->weight);
    FREE(held->group);
    FREE(held->time);
}

static void keep_half(HeldOut *held, const size_t *half, size_t wanted) {
    size_t kept = 0;
    for (size_t k = 0; k < held->count; k++) {
        held->rows[kept] = held->rows[k];
        held->weight[kept] = held->weight[k];
        if (held->group)
            held->group[kept] = held->group[k];
        if (held->time)
            held->time[kept] = held->time[k];
        kept += half[k] == wanted;
    }
    held->count = kept;
}

static bool is_enough_to_fit(const size_t *half, const size_t *class, size_t count) {
    size_t rows = 0, least = SIZE_MAX, greatest = 0;
    for (size_t k = 0; k < count; k++) {
        if (half[k] != 0)
            continue;
        rows++;
        least = min_size(least, class[k]);
        greatest = max_size(greatest, class[k]);
    }
    return rows >= FEWEST_IN_A_HALF && least < greatest;
}

void keep_first_half(HeldOut *held, const size_t *class, size_t classes) {
    const RowStructure rows = {held->count, classes, class, held->group, held->time};
    if (held->source != ON_CALIB_ROWS || count_units(&rows) < 2)
        return;
    size_t *half = partition_rows(&rows, 2, 0);
    if (is_enough_to_fit(half, class, held->count))
        keep_half(held, half, 0);
    FREE(half);
}

void put_halves(Table *table, const HeldOut *first) {
    table_drop(table, "." CALIB_HALF);
    if (first->source != ON_CALIB_ROWS)
        return;
    const Column *sets = table_find(table, ".set");
    const char **half = NEW(const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        half[i] = set_of_row(sets, i) == SET_CALIB ? "2" : "NaN";
    for (size_t k = 0; k < first->count; k++)
        half[first->rows[k]] = "1";
    table_adopt_texts(table, "." CALIB_HALF, half);
}

void keep_second_half(HeldOut *held, const Table *table) {
    const Column *column = table_find(table, "." CALIB_HALF);
    if (!column || held->source != ON_CALIB_ROWS)
        return;
    size_t *is_used = NEW(size_t, held->count), used = 0;
    for (size_t k = 0; k < held->count; k++) {
        is_used[k] = text_equals(CELL_TEXT(column, held->rows[k]), "1");
        used += is_used[k];
    }
    held->are_in_sample_for_prob = used == held->count;
    if (used < held->count)
        keep_half(held, is_used, false);
    FREE(is_used);
}

double *held_out_predictions(const Table *table, const HeldOut *held, const char *need) {
    return column_numbers(held_out_pred(table, held), held->rows, held->count, need);
}

const Column *held_out_sd(const Table *table, const HeldOut *held) {
    return table_find(table, held->source == OUT_OF_FOLD ? ".cv_sd" : ".sd");
}

size_t *held_out_folds(const Table *table, const HeldOut *held) {
    if (held->source != OUT_OF_FOLD)
        return NEW(size_t, held->count);
    const Column *column = table_find(table, ".fold");
    if (!column)
        return NULL;
    FREE(column_numbers(column, held->rows, held->count, "every train row needs a fold"));
    return column_codes(column, held->rows, held->count);
}
