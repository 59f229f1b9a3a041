#include "frame/recoding.h"

#include "base/memory.h"
#include "base/text.h"
#include "data/allreduce.h"
#include "frame/labels.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "table/cells.h"

void fail_as_other_positive(const char *named, const char *own) {
    fail_with(REFIT_WITH_POSITIVE,
              "'%.80s' is named as positive, but the model's scores are for '%.80s'", named, own);
}

Recoding recoding_of(const Table *table) {
    const char *positive = table->labels.positive;
    return (Recoding){.positive = positive ? text_copy(positive) : NULL,
                      .had_codes = table->labels.had_codes};
}

void recoding_store(Archive *file, Recoding *recoding) {
    bool is_recoded = recoding->positive != NULL;
    store_flag(file, "recoded", &is_recoded);
    if (!is_recoded)
        return;
    store_text(file, "positive", &recoding->positive);
    store_flag(file, "had-codes", &recoding->had_codes);
}

static const char *saved_label(const Recoder *recoder) {
    return recoder->saved ? recoder->saved->positive : NULL;
}

static const char *positive_label(const Recoder *recoder) {
    return recoder->positive ? recoder->positive : saved_label(recoder);
}

static const char *code_of(Recoder *recoder, const Column *y, size_t row) {
    const char *label = CELL_TEXT(y, row);
    if (is_missing(label))
        return "NA";
    recoder->saw_codes |= is_code(label);
    if (!recoder->positive && !recoder->saved->had_codes && is_code(label))
        return !y->numbers ? cell(y, row) : y->numbers[row] == 1 ? "1" : "0";
    if (labels_match(label, positive_label(recoder))) {
        recoder->saw_positive = true;
        return "1";
    }
    if (recoder->negative && labels_match(label, recoder->negative))
        return "0";
    if (labels_nearly_match(label, positive_label(recoder)))
        fail_at_cell(y, row,
                     "differs from the positive label only in case or spaces, or in how an accent "
                     "or a full stop is typed; spell it one way");
    recoder->negatives = recoder->negative ? 2 : 1;
    if (!recoder->negative)
        recoder->negative = text_copy(label);
    return "0";
}

// Whether a learner has recoded the target already, so that the label is no longer in it.
static bool holds_codes(const Recoder *recoder, const Column *y) {
    if (saved_label(recoder) || !recoder->saw_scores || is_code(recoder->positive))
        return false;
    for (size_t i = 0; i < y->table->rows; i++)
        if (!cell_is_missing(y, i) && !is_code(CELL_TEXT(y, i)))
            return false;
    // A number may be a label that only these rows lack.
    return !is_number(recoder->positive) ||
           (recoder->sees_all_rows && count_values(y, NULL, y->table->rows).distinct == 2);
}

// Whether the table says itself that its scores are for the label. It must not name another.
static bool names_positive(const Table *table, const char *positive) {
    const Column *declared = table_find(table, POSITIVE_LABEL);
    if (declared && table->rows > 0 && !labels_match(cell(declared, 0), positive))
        fail_as_other_positive(positive, cell(declared, 0));
    return declared != NULL;
}

void recode_batch(Recoder *recoder, Table *batch) {
    const char *positive = positive_label(recoder);
    batch->labels = (LabelSchema){0};
    if (!positive || (!recoder->positive && !table_find(batch, ".y")))
        return;
    Column *y = target_column(batch);
    batch->labels.positive = table_keep_text(batch, positive);
    recoder->saw_scores |= has_predictions(batch);
    if ((recoder->follows_learner && names_positive(batch, positive)) || holds_codes(recoder, y)) {
        if (!recoder->follows_learner)
            note("column '.y' holds 0 and 1 already, so 1 is taken for '%.80s'", positive);
        recoder->saw_positive = true;
        return;
    }
    table_drop(batch, POSITIVE_LABEL);
    const char **codes = NEW(const char *, batch->rows);
    for (size_t i = 0; i < batch->rows; i++)
        codes[i] = code_of(recoder, y, i);
    column_adopt_texts(y, codes);
    batch->labels.is_recoded = true;
}

static void tell_of_saved_label(const Recoder *recoder, const char *saved) {
    if (labels_match(saved, "0") && recoder->saw_codes)
        warn("recoded .y to 1 for '0', as when the model was fitted; it must not have been "
             "recoded before");
    else if (recoder->saw_positive || recoder->negative)
        note("recoded .y to 1 for '%.80s' and 0 for any other label, as when the model was fitted",
             saved);
}

static void check_named_label(const Recoder *recoder, const char *saved) {
    if (saved)
        warn("the model was fitted with '%.80s' as the positive label, and its scores are for that",
             saved);
    if (recoder->saw_positive)
        return;
    // A batch that is scored on its own may well hold one class.
    if (!recoder->saw_scores || recoder->negatives != 1)
        fail("no row of column '.y' has the label '%.80s' that is named as positive",
             recoder->positive);
    note("every row has the label '%.80s', and is taken as negative", recoder->negative);
}

void recoder_close(Recoder *recoder) {
    const Data ranks = {.comm = recoder->comm};
    recoder->saw_positive = global_count(&ranks, recoder->saw_positive) > 0;
    recoder->saw_codes = global_count(&ranks, recoder->saw_codes) > 0;
    const char *saved = saved_label(recoder);
    if (saved && !recoder->positive)
        tell_of_saved_label(recoder, saved);
    else if (recoder->positive && !(saved && labels_match(saved, recoder->positive)))
        check_named_label(recoder, saved);
    FREE(recoder->negative);
}

void recode_table(Recoder recoder, Table *table) {
    recoder.sees_all_rows = !recoder.comm && !recoder.saved; // a loaded model takes batches
    recode_batch(&recoder, table);
    LabelSchema *labels = &table->labels;
    labels->negative = recoder.negatives == 1 ? table_keep_text(table, recoder.negative) : NULL;
    labels->has_many_negatives = recoder.negatives > 1;
    recoder_close(&recoder);
    labels->had_codes = recoder.saw_codes;
    if (!recoder.saw_positive || !labels->negative)
        return;
    Levels levels = levels_of((const char *[]){labels->positive, labels->negative}, 2);
    labels->is_reversed = target_sign(levels.code[0]) < 0;
    levels_free(&levels);
}
