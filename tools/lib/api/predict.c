#include "api/predict.h"

#include "api/call.h"
#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "pipeline/predicting.h"

// Stages without a learner add nothing, but change the features, so all their columns are kept.
static bool is_result(const Predictor *predictor, const Column *column) {
    return !last_of_part(&predictor->chain, LEARNS) || is_prediction(column->table, column) ||
           text_is_among(column->name, (const char *[]){POSITIVE_LABEL, CAUTION, NULL});
}

KpTable *predict_rows(const Predictor *predictor, const KpTable *rows) {
    require_rows(rows, "rows");
    const size_t at_once = predictor_batch_rows(predictor);
    const Stretch whole = progress_stretch();
    KpTable *predicted = handle_new(rows->rows);
    Predicting predicting = predicting_open(predictor);
    for (size_t first = 0; first < rows->rows; first += at_once) {
        progress_part(whole, first / at_once, (rows->rows - 1) / at_once + 1);
        progress("predicting", 0);
        Table *batch = handle_view(rows, first, min_size(at_once, rows->rows - first));
        predictor_find_target(predictor, batch);
        require_success(predicting_apply(&predicting, batch));
        for (size_t c = 0; c < batch->width; c++)
            if (is_result(predictor, batch->columns[c]))
                handle_put(predicted, first, batch->columns[c]);
        table_free(batch);
    }
    predicting_close(&predicting);
    return predicted;
}

typedef struct {
    const KpModel *model;
    const KpTable *rows;
    KpTable **predicted;
} Request;

static void predict(void *context) {
    const Request *call = context;
    require_argument(call->model, "model");
    require_argument(call->predicted, "predicted");
    *call->predicted = predict_rows(&call->model->predictor, call->rows);
}

KpStatus kp_model_predict(const KpModel *model, const KpTable *rows, KpTable **predicted) {
    CLEAR_RESULT(predicted);
    return api_call(predict, &(Request){.model = model, .rows = rows, .predicted = predicted});
}
