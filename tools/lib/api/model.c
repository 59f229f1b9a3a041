// The entry points that save, load and describe a model.
#include "api/call.h"
#include "api/handles.h"
#include "api/whole_file.h"
#include "base/memory.h"
#include "base/text.h"

typedef struct {
    const KpModel *model;
    const char *path;
    char **text;
} Saving;

static void save_to_file(void *context) {
    const Saving *call = context;
    require_argument(call->path, "path");
    require_argument(call->model, "model");
    write_whole_file(call->path, call->model->text);
}

KpStatus kp_model_save(const KpModel *model, const char *path) {
    return api_call(save_to_file, &(Saving){.model = model, .path = path});
}

static void save_to_text(void *context) {
    const Saving *call = context;
    require_argument(call->text, "text");
    require_argument(call->model, "model");
    *call->text = text_copy(call->model->text);
}

KpStatus kp_model_to_text(const KpModel *model, char **text) {
    CLEAR_RESULT(text);
    return api_call(save_to_text, &(Saving){.model = model, .text = text});
}

void kp_text_free(char *text) {
    FREE(text);
}

typedef struct {
    const char *source;
    bool is_path; // or else it is the text itself
    KpModel **model;
} Loading;

static char *text_of_file(const char *path) {
    TextStream *stream = text_stream_open();
    model_file_append(stream->file, path);
    return text_stream_close(stream);
}

static void load(void *context) {
    const Loading *call = context;
    require_argument(call->source, call->is_path ? "path" : "text");
    require_argument(call->model, "model");
    KpModel *model = NEW(KpModel, 1);
    model->text = call->is_path ? text_of_file(call->source) : text_copy(call->source);
    const ModelFile file =
        model_file_of_text(model->text, call->is_path ? call->source : "the text");
    require_success(predictor_adopt_file(file, FOR_ALL_COLUMNS, &model->predictor));
    *call->model = model;
}

KpStatus kp_model_load(const char *path, KpModel **model) {
    CLEAR_RESULT(model);
    return api_call(load, &(Loading){.source = path, .is_path = true, .model = model});
}

KpStatus kp_model_from_text(const char *text, KpModel **model) {
    CLEAR_RESULT(model);
    return api_call(load, &(Loading){.source = text, .model = model});
}

void kp_model_free(KpModel *model) {
    if (!model)
        return;
    predictor_free(&model->predictor);
    FREE(model->text);
    FREE(model);
}

const char *kp_model_feature(const KpModel *model, size_t number) {
    const Names names = model ? predictor_features(&model->predictor) : (Names){0};
    return number < names.p ? names.features[number] : NULL;
}

const char *kp_model_label(const KpModel *model, size_t number) {
    const Names names = model ? model->predictor.classes : (Names){0};
    return number < names.classes ? names.labels[number] : NULL;
}
