#include "stage/blend.h"
#include "cli/fitter.h"
#include "cli/role_options.h"

static const char *report_path;

static const Option OPTIONS[] = {
    {"of", "NAME", "blend only these learners (default every one that had --as)", .text = LOOKED_UP,
     .takes_list = true},
    {"report", "FILE", "write the weights and the out-of-fold scores, as name and value",
     .text = &report_path},
    {0}};

static Tool tool = {
    .name = "blend",
    .summary = "combine several learners' predictions",
    .description =
        "Give each learner --cv and --as NAME. Their weights, none negative, are fitted to the "
        "train rows' out-of-fold columns. Values get a weighted mean, and an .sd if a learner has "
        "one. Classes get a weighted sum of log odds, and so calibrated probabilities. Writes what "
        "a learner writes.",
    .example = "kp synth moons | kp split | kp svm --cv 5 --as svm | kp gam --cv 5 --as gam | "
               "kp blend | kp score",
    .options = OPTIONS};

int main(int argc, char **argv) {
    fitter_start(&tool, argc, argv);
    options_exclude("load", "report");
    return fitter_run(&tool, BLEND, &(BlendSettings){option_names("--of")}, report_path);
}
