#include "stage/predicting.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "table/cells.h"

Predicting predicting_open(const Predictor *predictor) {
    return (Predicting){predictor, pass_open(&predictor->chain), NULL};
}

static void look_for_foreign_label(Predicting *predicting, const Table *batch) {
    const Column *y = table_find(batch, ".y");
    for (size_t i = 0; y && i < batch->rows && !predicting->foreign; i++)
        if (!is_missing(cell(y, i)) &&
            predictor_class_of(predicting->predictor, cell(y, i)) == ABSENT)
            predicting->foreign = text_copy(cell(y, i));
}

static void name_the_codes(const Names *classes, Table *batch) {
    Column *class = table_find(batch, ".class");
    if (class) {
        const char **labels = column_cells(class, NULL, batch->rows);
        for (size_t i = 0; i < batch->rows; i++)
            labels[i] = classes->labels[text_equals(labels[i], "1")];
        column_adopt_texts(class, labels);
    }
    Column *sets[] = {table_find(batch, ".in=0"), table_find(batch, ".in=1")};
    for (size_t c = 0; c < LENGTH(sets) && sets[c]; c++) {
        char *name = text_format(".in=%s", classes->labels[c]);
        column_rename(sets[c], name);
        free(name);
    }
}

static void put_positive_label(const char *label, Table *batch) {
    const char **texts = NEW(const char *, batch->rows);
    for (size_t i = 0; i < batch->rows; i++)
        texts[i] = label;
    table_adopt_texts(batch, POSITIVE_LABEL, texts);
}

// The stages do not see the target, which new rows may hold as a mere placeholder.
static Status add_predictions(Predicting *predicting, Table *batch) {
    Table *work = table_view(batch, NULL, batch->rows);
    table_drop(work, ".y");
    const Status status = pass_apply(&predicting->pass, work);
    table_spell_numbers(work);
    for (size_t c = 0; c < work->width; c++) {
        const Column *column = work->columns[c];
        if (is_prediction(work, column))
            table_adopt_texts(batch, column->name, column_cells(column, NULL, batch->rows));
    }
    table_take_spellings(batch, work);
    table_free(work);
    return status;
}

Status predicting_apply(Predicting *predicting, Table *batch) {
    const Predictor *predictor = predicting->predictor;
    if (!last_of_part(&predictor->chain, LEARNS))
        return pass_apply(&predicting->pass, batch);
    predictor_settle_target(predictor, batch);
    if (predictor->classes.classes > 0)
        look_for_foreign_label(predicting, batch);
    const Status status = add_predictions(predicting, batch);
    if (predictor->is_recoded)
        name_the_codes(&predictor->classes, batch);
    if (predictor->classes.classes == 2)
        put_positive_label(predictor->classes.labels[1], batch);
    return status;
}

void predicting_close(Predicting *predicting) {
    pass_close(&predicting->pass, &(Recoder){0});
    if (predicting->foreign)
        warn("the target has the label '%.80s', which is not one of the model's classes",
             predicting->foreign);
    free(predicting->foreign);
}
