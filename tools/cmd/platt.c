#include "stage/platt.h"
#include "cli/fitter.h"
#include "numeric/blas.h"

static PlattSettings settings;
static const char *report_path;

static const Option OPTIONS[] = {
    {"in-sample", NULL,
     "fit on the train rows' own .pred, which gives over-confident probabilities",
     .flag = &settings.is_in_sample},
    {"report", "FILE", "write A and B, as name and value", .text = &report_path},
    {0}};

static Tool tool = {
    .name = "platt",
    .summary = "turn a classifier's scores into probabilities",
    .description =
        "Writes .prob = 1/(1 + exp(A .pred + B)). A and B are fitted to held-out scores: "
        "the train rows' .cv if the learner had --cv, or else the .pred of calib rows.",
    .example = "kp synth moons | kp split | kp svm --cv 5 | kp platt | kp score",
    .options = OPTIONS};

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    fitter_start(&tool, argc, argv);
    options_exclude("load", "report");
    blas_reserve_buffers();
    return fitter_run(&tool, PLATT, &settings, report_path);
}
