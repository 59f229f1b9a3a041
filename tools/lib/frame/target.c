#include "frame/target.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "table/cells.h"

bool target_has_classes(Census census) {
    return census.texts > census.numbers || census.distinct + (census.texts > 0) == 2;
}

double *class_targets(const Levels *levels, size_t rows) {
    double *y = NEW(double, rows);
    for (size_t i = 0; i < rows; i++)
        y[i] = levels->count > 2 ? (double)levels->code[i] : target_sign(levels->code[i]);
    return y;
}

bool is_code(const char *label) {
    return labels_match(label, "0") || labels_match(label, "1");
}

void fail_as_other_positive(const char *named, const char *own) {
    fail_with(REFIT_WITH_POSITIVE,
              "'%.80s' is named as positive, but the model's scores are for '%.80s'", named, own);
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

const char *recoder_label(const Recoder *recoder) {
    return recoder->positive ? recoder->positive : saved_label(recoder);
}

static void meet_negative(Recoder *recoder, const Table *table, const Column *y, size_t row) {
    const char *label = CELL_TEXT(y, row);
    if (recoder->other && labels_match(label, recoder->other))
        return;
    if (labels_nearly_match(label, recoder_label(recoder)))
        fail_at_cell(table, y, row,
                     "differs from the positive label only in case or spaces, or in how an accent "
                     "or a full stop is typed; spell it one way");
    if (recoder->other)
        recoder->saw_more_others = true;
    else
        recoder->other = text_copy(label);
}

static const char *code_of(Recoder *recoder, const Table *table, const Column *y, size_t row) {
    const char *label = CELL_TEXT(y, row);
    if (is_missing(label))
        return "NA";
    recoder->saw_codes |= is_code(label);
    if (!recoder->positive && !recoder->saved->had_codes && is_code(label))
        return y->numbers ? labels_match(label, "1") ? "1" : "0" : cell(y, row);
    if (labels_match(label, recoder_label(recoder))) {
        recoder->saw_positive = true;
        return "1";
    }
    meet_negative(recoder, table, y, row);
    return "0";
}

// Whether a learner has recoded the target already, so that the label is no longer in it.
static bool is_recoded(const Recoder *recoder, const Table *table, const Column *y) {
    if (saved_label(recoder) || !recoder->saw_scores || is_code(recoder->positive))
        return false;
    for (size_t i = 0; i < table->rows; i++)
        if (!cell_is_missing(y, i) && !is_code(CELL_TEXT(y, i)))
            return false;
    // A number may be a label that only these rows lack.
    return !is_number(recoder->positive) ||
           (recoder->sees_all_rows && column_census(y, NULL, table->rows).distinct == 2);
}

// Whether the table says itself that its scores are for the label.
static bool agrees_with_table(const Recoder *recoder, const Table *table) {
    const Column *declared = table_find(table, POSITIVE_LABEL);
    if (declared && table->rows > 0 && !labels_match(cell(declared, 0), recoder_label(recoder)))
        fail_as_other_positive(recoder_label(recoder), cell(declared, 0));
    return declared != NULL;
}

void recode(Recoder *recoder, Table *table) {
    if (!recoder->positive && !(saved_label(recoder) && table_find(table, ".y")))
        return;
    Column *y = target_column(table);
    recoder->saw_scores |= has_predictions(table);
    if (recoder->follows_learner && agrees_with_table(recoder, table)) {
        recoder->saw_positive = recoder->found_codes = true;
        return;
    }
    if (is_recoded(recoder, table, y)) {
        if (!recoder->follows_learner)
            note("column '.y' holds 0 and 1 already, so 1 is taken for '%.80s'", recoder->positive);
        recoder->saw_positive = recoder->found_codes = true;
        return;
    }
    table_drop(table, POSITIVE_LABEL);
    const char **codes = NEW(const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        codes[i] = code_of(recoder, table, y, i);
    column_adopt_texts(y, codes);
}

void recoder_conclude(const Recoder *recoder) {
    const char *given = recoder->positive, *saved = saved_label(recoder);
    if (!given) {
        if (saved && labels_match(saved, "0") && recoder->saw_codes)
            warn("recoded .y to 1 for '0', as when the model was fitted; it must not have been "
                 "recoded before");
        else if (recoder->saw_positive || recoder->other)
            note("recoded .y to 1 for '%.80s' and 0 for any other label, as when the model was "
                 "fitted",
                 saved);
        return;
    }
    if (saved && labels_match(saved, given))
        return;
    if (saved)
        warn("the model was fitted with '%.80s' as the positive label, and its scores are for that",
             saved);
    if (recoder->saw_positive)
        return;
    // A batch that is scored on its own may well hold one class.
    if (!recoder->saw_scores || !recoder->other || recoder->saw_more_others)
        fail("no row of column '.y' has the label '%.80s' that is named as positive", given);
    note("every row has the label '%.80s', and is taken as negative", recoder->other);
}

bool recoder_has_reversed(const Recoder *recoder) {
    if (!recoder->saw_positive || !recoder->other || recoder->saw_more_others)
        return false;
    Levels levels = levels_of((const char *[]){recoder_label(recoder), recoder->other}, 2);
    const bool is_reversed = target_sign(levels.code[0]) < 0;
    levels_free(&levels);
    return is_reversed;
}

Recoding recoder_recoding(const Recoder *recoder) {
    return (Recoding){recoder->positive ? text_copy(recoder->positive) : NULL, recoder->saw_codes};
}

void recoder_free(Recoder *recoder) {
    FREE(recoder->other);
}
