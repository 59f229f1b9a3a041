#include "cli/blas.h"
#include "cli/pipe.h"
#include "cli/tool.h"
#include "pipeline/predicting.h"

typedef struct {
    const char *load_path, *date_format;
} Settings;

static const Option OPTIONS[] = {
    {"--load", "FILE",
     "a model from fit, or stages' own files, alone or joined by cat in their order",
     .into = FIELD(Settings, load_path)},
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
        "column, .caution, if there are any. Dates in ISO 8601 are always read. Memory does not "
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
    Predicting predicting = predicting_open(&predictor);
    pipe_stream(&(Filter){&predicting, apply, conclude, predictor_batch_rows(&predictor)});
    predictor_free(&predictor);
    return tool_finish();
}
