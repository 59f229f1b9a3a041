#include "pipeline/predicting.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "pipeline/imputation.h"
#include "stage/conformal/conformal.h"
#include "stage/learner.h"
#include "stage/offset.h"
#include "stage/shift_check.h"
#include "table/cells.h"

// Single cells are reported here, in the user's own terms, so the stages need not report them.
static Pass inspected_pass(const Chain *chain) {
    const Pass pass = {chain, NEW(void *, chain->count)};
    for (size_t k = 0; k < chain->count; k++)
        if (part_of(&chain->stages[k]) == LEARNS)
            pass.tallies[k] = shift_check_new(learner_schema(&chain->stages[k]), false);
        else if (chain->stages[k].type == &CONFORMAL)
            pass.tallies[k] = CONFORMAL.methods->open_tally(&chain->stages[k]);
    return pass;
}

Predicting predicting_open(const Predictor *predictor) {
    const Chain *chain = &predictor->chain;
    return (Predicting){.predictor = predictor,
                        .pass =
                            last_of_part(chain, LEARNS) ? inspected_pass(chain) : pass_open(chain),
                        .cautions = NEW(Cautions, predictor->inputs.count)};
}

static void keep_only_numbers(Column *column) {
    const char **texts = column_editable_cells(column);
    for (size_t i = 0; i < column->table->rows; i++)
        texts[i] = is_number(texts[i]) ? texts[i] : "NA";
}

// Hands the gaps of the imputation's table to it. Returns each row's cautions, as in
// area:missing,town:unseen, or NULL for a row that has none.
static char **inspect(Predicting *predicting, Imputation *imputation) {
    const Inputs *inputs = &predicting->predictor->inputs;
    const Table *table = imputation->table;
    Column **columns = input_columns(inputs, table);
    char **texts = NEW(char *, table->rows);
    for (size_t d = 0; d < inputs->count; d++) {
        const Encoding *encoding = &inputs->encodings[d];
        if (inputs->names[d] == inputs->exposure) // fails before a stage can fill a gap
            FREE(offset_values(columns[d], true));
        if (encoding->was_blank)
            keep_only_numbers(columns[d]);
        Caution *found = encoding_inspect(encoding, columns[d], &predicting->cautions[d]);
        for (size_t i = 0; i < table->rows; i++)
            if (found[i] != NO_CAUTION && texts[i])
                text_extend(&texts[i], ",%s:%s", input_name(inputs, d), CAUTION_NAMES[found[i]]);
            else if (found[i] != NO_CAUTION)
                texts[i] = text_format("%s:%s", input_name(inputs, d), CAUTION_NAMES[found[i]]);
        imputation_add(imputation, encoding, columns[d], found);
        predicting->is_marking |= has_cautions(&predicting->cautions[d]);
        FREE(found);
    }
    FREE(columns);
    return texts;
}

static void put_cautions(char *const *texts, Table *batch) {
    const char **cells = NEW(const char *, batch->rows);
    for (size_t i = 0; i < batch->rows; i++)
        cells[i] = texts[i] ? table_keep_text(batch, texts[i]) : "";
    table_adopt_texts(batch, CAUTION, cells);
}

static void look_for_foreign_label(Predicting *predicting, const Table *batch) {
    const Column *y = table_find(batch, ".y");
    for (size_t i = 0; y && i < batch->rows && !predicting->foreign; i++)
        if (!cell_is_missing(y, i) &&
            predictor_class_of(predicting->predictor, CELL_TEXT(y, i)) == ABSENT)
            predicting->foreign = text_copy(CELL_TEXT(y, i));
}

static void name_the_codes(const Names *classes, Table *batch) {
    Column *class = table_find(batch, ".class");
    if (class) {
        double *codes = column_numbers(class, NULL, batch->rows, "");
        table_put_labels(batch, ".class", classes->labels, 2, codes);
        FREE(codes);
    }
    Column *sets[] = {table_find(batch, ".in=0"), table_find(batch, ".in=1")};
    for (size_t c = 0; c < LENGTH(sets) && sets[c]; c++) {
        char *name = text_format(".in=%s", classes->labels[c]);
        column_rename(sets[c], name);
        FREE(name);
    }
}

static Status add_predictions(Predicting *predicting, const Table *inputs, Table *batch) {
    Table *work = table_view(inputs, NULL, inputs->rows);
    const Status status = pass_apply(&predicting->pass, work);
    for (size_t c = 0; c < work->width; c++) {
        const Column *column = work->columns[c];
        if (is_prediction(work, column))
            table_put_copy(batch, column->name, column);
    }
    table_take_texts(batch, work);
    table_free(work);
    return status;
}

// The stages do not see the target, which new rows may hold as a mere placeholder.
static Status predict_and_mark(Predicting *predicting, Table *batch) {
    const Predictor *predictor = predicting->predictor;
    Imputation imputation = {.table = table_view(batch, NULL, batch->rows)};
    table_drop(imputation.table, ".y");
    predictor_match_headers(predictor, imputation.table);
    for (size_t k = 0; k < predictor->chain.count; k++)
        conformal_keep_strata(&predictor->chain.stages[k], imputation.table);
    char **cautions = inspect(predicting, &imputation);
    Status status = add_predictions(predicting, imputation.table, batch);
    if (!status.failed)
        status = imputation_mix(&imputation, predictor, batch);
    if (predictor->is_recoded)
        name_the_codes(&predictor->classes, batch);
    if (predictor->classes.classes == 2)
        table_put_constant(batch, POSITIVE_LABEL, predictor->classes.labels[1]);
    if (predicting->is_marking)
        put_cautions(cautions, batch);
    texts_free(cautions, batch->rows);
    table_free(imputation.table);
    imputation_free(&imputation);
    return status;
}

Status predicting_apply(Predicting *predicting, Table *batch) {
    const Predictor *predictor = predicting->predictor;
    if (!last_of_part(&predictor->chain, LEARNS))
        return pass_apply(&predicting->pass, batch);
    table_drop(batch, CAUTION);
    predictor_settle_target(predictor, batch);
    if (predictor->classes.classes > 0)
        look_for_foreign_label(predicting, batch);
    return predict_and_mark(predicting, batch);
}

static char *outcome_of(const Encoding *encoding, const Cautions *cautions) {
    const bool has_gaps = cautions->rows[CELL_MISSING], has_unseen = cautions->rows[CELL_UNSEEN];
    const char *mix = encoding->profile.donors
                          ? "; what is unknown gets the mix over the train values"
                          : UNSEEN_OUTCOMES[AS_INDICATORS];
    if (encoding->method == AS_INDICATORS)
        return text_format("%s; see '" CAUTION "'", has_gaps || has_unseen ? mix : "");
    return text_format("%s%s; see '" CAUTION "'",
                       has_unseen ? UNSEEN_OUTCOMES[encoding->method] : "",
                       has_gaps ? "; a gap gets the mix over the train values" : "");
}

void predicting_close(Predicting *predicting) {
    const Inputs *inputs = &predicting->predictor->inputs;
    MessageLimit limit = {0};
    for (size_t d = 0; d < inputs->count; d++) {
        const Cautions *cautions = &predicting->cautions[d];
        if (!has_cautions(cautions) || !message_is_due(&limit, input_name(inputs, d)))
            continue;
        char *outcome = outcome_of(&inputs->encodings[d], cautions);
        warn_of_cautions(input_name(inputs, d), &inputs->encodings[d], cautions, outcome,
                         NO_REMEDY);
        FREE(outcome);
    }
    summarize_withheld(&limit, MESSAGE_WARNING, "rows are unlike the train rows");
    cautions_free(predicting->cautions, inputs->count);
    pass_close(&predicting->pass);
    if (predicting->foreign)
        warn("the target has the label '%.80s', which is not one of the model's classes",
             predicting->foreign);
    FREE(predicting->foreign);
}
