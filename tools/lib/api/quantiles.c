// The entry points for a value's quantiles and intervals, at levels that were not asked of the fit.
#include "api/call.h"
#include "api/predict.h"
#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "stage/conformal/conformal.h"

#include <string.h>

// The conformal stage that has the last word, or else the place for one after the last prediction.
static size_t conformal_place(const Chain *chain) {
    size_t place = 0;
    for (size_t k = 0; k < chain->count; k++)
        if (part_of(chain->stages + k) == LEARNS || part_of(chain->stages + k) == BLENDS)
            place = k + 1;
        else if (chain->stages[k].type == &CONFORMAL)
            place = k;
    return place;
}

static const Stage *conformal_of(const Chain *chain) {
    const size_t place = conformal_place(chain);
    return place < chain->count && chain->stages[place].type == &CONFORMAL ? chain->stages + place
                                                                           : NULL;
}

// Predicts by a copy of the chain, whose conformal stage writes these levels.
static KpTable *predict_levels(const Predictor *predictor, const KpTable *rows,
                               QuantileLevels levels) {
    const Chain *chain = &predictor->chain;
    const Stage *own = conformal_of(chain);
    const size_t place = conformal_place(chain), later = chain->count - place - (own != NULL);
    Predictor view = *predictor;
    view.chain.count = place + 1 + later;
    view.chain.stages = RESIZE(Stage, COPY(Stage, chain->stages, place), view.chain.count);
    view.chain.stages[place] = conformal_view(own, levels);
    memcpy(view.chain.stages + place + 1, chain->stages + chain->count - later,
           later * sizeof(Stage));
    KpTable *predicted = predict_rows(&view, rows);
    FREE(view.chain.stages[place].state);
    FREE(view.chain.stages);
    return predicted;
}

static void move_column(KpTable *to, const char *name, HeldColumn *from) {
    handle_adopt_column(to, (HeldColumn){.name = text_copy(name), .numbers = from->numbers});
    from->numbers = NULL;
}

// These free the predictions.
static KpTable *quantiles_among(KpTable *predicted, const char *const *new_names) {
    KpTable *kept = handle_new(predicted->rows);
    for (HeldColumn *column = predicted->columns; column < predicted->columns + predicted->width;
         column++)
        if (strncmp(column->name, ".q=", strlen(".q=")) == 0)
            move_column(kept, new_names ? new_names[kept->width] : column->name, column);
    kp_table_free(predicted);
    return kept;
}

static KpTable *interval_among(KpTable *predicted) {
    KpTable *kept = handle_new(predicted->rows);
    move_column(kept, ".low", handle_find(predicted, ".low"));
    move_column(kept, ".high", handle_find(predicted, ".high"));
    kp_table_free(predicted);
    return kept;
}

typedef struct {
    const KpModel *model;
    const KpTable *rows;
    const double *levels;
    size_t count;
    KpTable **result;
} Request;

static const Predictor *checked_predictor(const Request *call) {
    require_argument(call->model, "model");
    require_argument(call->levels, "levels");
    require_argument(call->result, "result");
    const Predictor *predictor = &call->model->predictor;
    if (predictor->classes.classes > 0 || !last_of_part(&predictor->chain, LEARNS))
        fail_usage("the model does not predict a value, so it has no quantiles or intervals");
    if (call->count == 0)
        fail_usage("no level is given");
    for (size_t k = 0; k < call->count; k++)
        if (!(call->levels[k] > 0 && call->levels[k] < 1))
            fail_usage("the level %g is out of range; it must be above 0 and below 1",
                       call->levels[k]);
    return predictor;
}

static void predict_quantiles(void *context) {
    const Request *call = context;
    const Predictor *predictor = checked_predictor(call);
    double *sorted = sorted_copy(call->levels, call->count);
    const QuantileLevels levels = {.count = drop_repeats(sorted, call->count), .at = sorted};
    KpTable *quantiles = quantiles_among(predict_levels(predictor, call->rows, levels), NULL);
    FREE(sorted);
    *call->result = quantiles;
}

KpStatus kp_model_quantiles(const KpModel *model, const KpTable *rows, const double *levels,
                            size_t level_count, KpTable **quantiles) {
    CLEAR_RESULT(quantiles);
    return api_call(predict_quantiles, &(Request){model, rows, levels, level_count, quantiles});
}

static void predict_interval(void *context) {
    const Request *call = context;
    const Predictor *predictor = checked_predictor(call);
    const Stage *own = conformal_of(&predictor->chain);
    const double level = *call->levels;
    QuantileLevels tails = {.count = 2, .at = (double[]){(1 - level) / 2, (1 + level) / 2}};
    *call->result = own && conformal_level(own) == level
                        ? interval_among(predict_rows(predictor, call->rows))
                        : quantiles_among(predict_levels(predictor, call->rows, tails),
                                          (const char *[]){".low", ".high"});
}

KpStatus kp_model_interval(const KpModel *model, const KpTable *rows, double level,
                           KpTable **interval) {
    CLEAR_RESULT(interval);
    return api_call(predict_interval, &(Request){model, rows, &level, 1, interval});
}
