// The entry point that gives each row's reasons.
#include "api/call.h"
#include "api/handles.h"
#include "base/memory.h"
#include "explain/reasons.h"

typedef struct {
    const KpModel *model;
    const KpTable *rows, *background;
    KpTable **reasons;
} Request;

// Each row takes hundreds of predictions, so it pays to load a copy that leaves out the sd.
static Predictor lean_copy(const KpModel *model) {
    Predictor lean;
    require_success(
        predictor_adopt_file(model_file_of_text(model->text, "the model"), FOR_PREDICTIONS, &lean));
    return lean;
}

static void explain(void *context) {
    const Request *call = context;
    require_argument(call->model, "model");
    require_argument(call->reasons, "reasons");
    require_rows(call->rows, "rows");
    Predictor predictor = lean_copy(call->model);
    Table *rows = handle_view(call->rows, 0, call->rows->rows),
          *background =
              call->background ? handle_view(call->background, 0, call->background->rows) : NULL;
    predictor_find_target(&predictor, rows);
    Table *reasons = reasons_table(&predictor, rows, background, &(ReasonSettings)REASON_DEFAULTS);
    KpTable *handle = handle_new(reasons->rows);
    for (size_t c = 0; c < reasons->width; c++)
        handle_put(handle, 0, reasons->columns[c]);
    table_free(reasons);
    if (background)
        table_free(background);
    table_free(rows);
    predictor_free(&predictor);
    *call->reasons = handle;
}

KpStatus kp_model_explain(const KpModel *model, const KpTable *rows, const KpTable *background,
                          KpTable **reasons) {
    CLEAR_RESULT(reasons);
    return api_call(
        explain,
        &(Request){.model = model, .rows = rows, .background = background, .reasons = reasons});
}
