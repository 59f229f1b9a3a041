#include "stage/platt.h"
#include "cli/blas.h"
#include "cli/fitter.h"
#include "cli/role_options.h"

static PlattSettings settings;
static const char *report_path;

static const Option OPTIONS[] = {
    {"in-sample", NULL,
     "fit on the train rows' own .pred, which gives over-confident probabilities",
     .flag = &settings.is_in_sample},
    {"weight", "NAME", "count each row as many times as this column says (default .fit_weight)",
     .text = LOOKED_UP},
    {"report", "FILE", "write A, B and the positive label, as name and value",
     .text = &report_path},
    {0}};

static Tool tool = {
    .name = "platt",
    .summary = "turn a classifier's scores into probabilities",
    .description =
        "Writes .prob = 1/(1 + exp(A .pred + B)). A and B are fitted to held-out scores: "
        "the train rows' .cv if the learner had --cv, or else the .pred of half the calib rows, "
        "which leaves the other half to conformal. With more "
        "than two classes it rewrites .prob=LABEL, .class and .pred from any learner's, svm's too, "
        "by a temperature and then a ridge-penalised matrix scaling.",
    .example = "kp synth moons | kp split | kp svm --cv 5 | kp platt | kp score",
    .options = OPTIONS};

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    fitter_start(&tool, argc, argv);
    options_exclude("load", "report");
    settings.weight = option_names("--weight");
    blas_reserve_buffers();
    return fitter_run(&tool, PLATT, &settings, report_path);
}
