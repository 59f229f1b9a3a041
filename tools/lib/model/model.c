#include "model/model.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "numeric/array.h"

const ModelType *model_type_for(const ModelType *type, const void *settings) {
    return type->variant && type->wants_variant(settings) ? type->variant : type;
}

Model model_new(const ModelType *type) {
    return (Model){type, allocate(1, type->size)};
}

Status model_fit(const ModelType *type, const void *settings, const Data *data, Model *model) {
    *model = model_new(type);
    return type->fit(settings, data, model->state);
}

Prediction model_predict(const Model *model, const double *x, size_t rows) {
    return model->type->predict(model->state, x, rows);
}

Prediction model_predict_around(const Model *model, const double *x, size_t rows, const Data *train,
                                const size_t *places) {
    const size_t count = train->n;
    double *fitted = model->type->fitted ? (double *)model->type->fitted(model->state) : NULL;
    if (!fitted)
        return model_predict(model, x, rows);
    size_t *others = other_rows(places, count, rows);
    double *other_x = gather(x, train->p, others, rows - count);
    Prediction all = {0}, part = model_predict(model, other_x, rows - count);
    prediction_place(&(Prediction){.pred = fitted}, places, count, &all, rows);
    prediction_place(&part, others, rows - count, &all, rows);
    prediction_free(&part);
    FREE(other_x);
    FREE(others);
    return all;
}

Prediction model_predict_out_of_core(const Model *model, const DiskMatrix *disk, size_t rows) {
    enum { BLOCK = 1 << 13 };
    const Prediction all = {.pred = NEW(double, rows)};
    const Stretch whole = progress_stretch();
    size_t *places = NEW(size_t, BLOCK);
    for (size_t first = 0; first < rows; first += BLOCK) {
        const size_t count = min_size(BLOCK, rows - first);
        progress_part(whole, first / BLOCK, rows / BLOCK + 1);
        for (size_t k = 0; k < count; k++)
            places[k] = first + k;
        double *x = disk_matrix_rows(disk, places, count);
        Prediction part = model_predict(model, x, count);
        memcpy(all.pred + first, part.pred, count * sizeof *part.pred);
        prediction_free(&part);
        FREE(x);
    }
    FREE(places);
    return all;
}

void model_free(Model *model) {
    if (model->state)
        model->type->release(model->state);
    FREE(model->state);
    *model = (Model){0};
}

void names_free(Names *names) {
    texts_free(names->features, names->p);
    texts_free(names->labels, names->classes);
    FREE(names->levels);
    FREE(names->offset);
}
