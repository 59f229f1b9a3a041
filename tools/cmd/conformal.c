#include "stage/conformal.h"
#include "cli/blas.h"
#include "cli/fitter.h"
#include "frame/predicted.h"

static ConformalSettings settings = {.level = 0.9, .task = TASK_BY_TARGET};
static const char *report_path;

static const Option OPTIONS[] = {
    {"level", "P", "the share of new rows whose target is to be covered", .number = &settings.level,
     .range = {0, 1, true, true}},
    {"task", "KIND", "what .pred is (default as for score)", .choice = &settings.task,
     .choices = TASK_NAMES},
    {"report", "FILE", "write the rank and the quantile, as name and value", .text = &report_path},
    {0}};

static Tool tool = {
    .name = "conformal",
    .summary = "add an interval, or a set of classes, with a guaranteed coverage",
    .description =
        "Writes .low and .high for a value, scaled by .sd if there is one or else, for counts, by "
        ".pred, or .in=LABEL, 0 or 1, "
        "for each class. Of n held-out scores it takes the ceil((n + 1) x level)-th smallest: "
        "those of the calib rows, or else of the train rows' .cv. The guarantee is marginal: it "
        "holds on average over new rows that are like those, and not within each group or range. "
        "From .cv it is approximate. So it is with .fit_weight, .by_group or .by_time, for which "
        "it allows by taking a higher quantile.",
    .example =
        "kp synth friedman | kp split --calib 0.2 | kp gp | kp conformal --level 0.9 | kp score",
    .options = OPTIONS};

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    fitter_start(&tool, argc, argv);
    options_exclude("load", "report");
    blas_reserve_buffers();
    return fitter_run(&tool, CONFORMAL, &settings, report_path);
}
