#include "stage/decide.h"
#include "cli/fitter.h"

static DecideSettings settings = {.threshold = 0.5};
static double cost_ratio = NAN;
static const char *report_path;

static const Option OPTIONS[] = {
    {"threshold", "P", "the least .prob that is called positive", .number = &settings.threshold,
     .range = BETWEEN(0, 1)},
    {"cost-ratio", "R",
     "the cost of a miss over that of a false alarm; the same as --threshold 1/(1 + R)",
     .number = &cost_ratio, .range = POSITIVE},
    {"report", "FILE", "write the threshold and the positive label, as name and value",
     .text = &report_path},
    {0}};

static Tool tool = {
    .name = "decide",
    .summary = "turn the probability of one of two classes into a label",
    .description =
        "Writes .class from .prob. A miss is a positive row that is called negative, so check "
        "which label is positive: the greater, unless --positive named one before the learner. "
        "The threshold for a cost ratio is the cheapest only if .prob is calibrated.",
    .example = "kp synth blobs | kp split | kp linear | kp decide --cost-ratio 5 | "
               "kp score --curve confusion",
    .options = OPTIONS};

int main(int argc, char **argv) {
    fitter_start(&tool, argc, argv);
    options_exclude("threshold", "cost-ratio");
    options_exclude("load", "report");
    if (option_given("cost-ratio"))
        settings.threshold = threshold_for_costs(cost_ratio);
    return fitter_run(&tool, DECIDE, &settings, report_path);
}
