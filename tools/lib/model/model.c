#include "model/model.h"

#include "base/memory.h"
#include "base/text.h"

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

void model_free(Model *model) {
    if (model->state)
        model->type->release(model->state);
    free(model->state);
    *model = (Model){0};
}

void names_free(Names *names) {
    texts_free(names->features, names->p);
    texts_free(names->labels, names->classes);
    free(names->offset);
}
