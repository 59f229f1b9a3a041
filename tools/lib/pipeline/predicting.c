#include "pipeline/predicting.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "stage/departures.h"
#include "stage/learner.h"
#include "table/cells.h"

// The inspection tells of single cells, in the user's own terms, so the stages need not.
static Pass inspected_pass(const Chain *chain) {
    const Pass pass = {chain, NEW(void *, chain->count)};
    for (size_t k = 0; k < chain->count; k++)
        if (part_of(&chain->stages[k]) == LEARNS)
            pass.tallies[k] = departures_of_spread(learner_schema(&chain->stages[k]));
    return pass;
}

Predicting predicting_open(const Predictor *predictor) {
    const Chain *chain = &predictor->chain;
    return (Predicting){.predictor = predictor,
                        .pass =
                            last_of_part(chain, LEARNS) ? inspected_pass(chain) : pass_open(chain),
                        .inspection = inspection_open(&predictor->inputs)};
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
        double *codes = column_numbers(batch, class, NULL, batch->rows, "");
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
static Table *inputs_in(const Predictor *predictor, const Table *batch) {
    Table *inputs = table_view(batch, NULL, batch->rows);
    table_drop(inputs, ".y");
    predictor_match_headers(predictor, inputs);
    return inputs;
}

static Status predict_and_mark(Predicting *predicting, Table *batch) {
    const Predictor *predictor = predicting->predictor;
    Imputation imputation = {.table = inputs_in(predictor, batch)};
    char **cautions = inspect(&predicting->inspection, &imputation);
    Status status = add_predictions(predicting, imputation.table, batch);
    if (!status.failed)
        status = imputation_mix(&imputation, predictor, batch);
    if (predictor->is_recoded)
        name_the_codes(&predictor->classes, batch);
    if (predictor->classes.classes == 2)
        table_put_constant(batch, POSITIVE_LABEL, predictor->classes.labels[1]);
    put_cautions(&predicting->inspection, cautions, batch);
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

void predicting_close(Predicting *predicting) {
    inspection_close(&predicting->inspection);
    pass_close(&predicting->pass, &(Recoder){0});
    if (predicting->foreign)
        warn("the target has the label '%.80s', which is not one of the model's classes",
             predicting->foreign);
    FREE(predicting->foreign);
}
