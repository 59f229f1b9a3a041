#include "base/memory.h"
#include "cli/blas.h"
#include "cli/console.h"
#include "cli/pipe.h"
#include "cli/serving.h"
#include "cli/tool.h"
#include "pipeline/predicting.h"

typedef struct {
    const char *load_path, *date_format;
    bool streams;
} Settings;

static const Option OPTIONS[] = {
    {"--load", "FILE",
     "a model from fit, or stages' own files, alone or joined by cat in their order",
     .into = FIELD(Settings, load_path)},
    {"--stream", NULL,
     "answer each line as it arrives. A bad one gets NaN, with the cause in .caution, and makes "
     "the exit status 1 at the end",
     .into = FIELD(Settings, streams)},
    {0}};

static const Tool TOOL = {
    .name = "predict",
    .summary = "apply a saved model to new rows",
    .description =
        "Writes the input's own columns as typed, and then the predictions. With two classes, "
        ".positive_label says which label they are for. If the target is there, it becomes .y, for "
        "score. Columns and levels are matched whatever their case or spaces. A level that the "
        "train rows lack, or a gap where they had none, gives the mix of the predictions over the "
        "train values. Such rows, and those with a value far out of range, are marked in a last "
        "column, .caution, if there are any, or with --stream always. Dates in ISO 8601 are always "
        "read. Memory does not "
        "grow with the rows. Stages that "
        "were not fitted on each other's output are refused.",
    .example = "kp synth moons | kp fit --save model svm --cv 5 then platt > fitted.tsv && "
               "kp synth moons --seed 1 | kp predict --load model | kp score --set all",
    .options = {{OPTIONS, 0}, {DATE_OPTIONS, offsetof(Settings, date_format)}}};

static Status apply(void *state, Table *batch) {
    Predicting *predicting = state;
    predictor_find_target(predicting->predictor, batch);
    recode_batch(tool_recoder(), batch);
    return predicting_apply(predicting, batch);
}

static void conclude(void *predicting) {
    predicting_close(predicting);
}

static void predict_all(const Predictor *predictor) {
    Predicting predicting = predicting_open(predictor);
    pipe_stream(&(Filter){&predicting, apply, conclude, predictor_batch_rows(predictor)});
}

static void name_columns(const void *predictor, Table *batch) {
    rename_as_given(batch);
    predictor_find_target(predictor, batch);
}

// No tally outlasts its batch, since a failure would spoil it.
static void answer(const void *predictor, Table *batch) {
    Recoder recoder = *tool_recoder();
    recode_batch(&recoder, batch);
    FREE(recoder.negative);
    Predicting predicting = predicting_open(predictor);
    require_success(predicting_apply(&predicting, batch));
    predicting_close(&predicting);
}

// Returns how many lines were bad.
static size_t predict_each_line(const Predictor *predictor) {
    const Names *classes = &predictor->classes;
    return serve_lines(
        &(Service){.state = predictor,
                   .name_columns = name_columns,
                   .answer = answer,
                   .most_rows = predictor_batch_rows(predictor),
                   .positive_label = classes->classes == 2 ? classes->labels[1] : NULL});
}

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    Settings settings = {0};
    const Options *given = tool_start(&TOOL, &settings, argc, argv);
    options_require(given, "--load");
    blas_reserve_buffers();
    Predictor predictor;
    require_success(predictor_load(settings.load_path, FOR_ALL_COLUMNS, &predictor));
    predictor_read_dates_as(&predictor, settings.date_format);
    predictor_check_positive(&predictor, tool_recoder());
    size_t bad_lines = 0;
    if (settings.streams)
        bad_lines = predict_each_line(&predictor);
    else
        predict_all(&predictor);
    predictor_free(&predictor);
    const int status = tool_finish();
    return bad_lines > 0 ? EXIT_DATA : status;
}
