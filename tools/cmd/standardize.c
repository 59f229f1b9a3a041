#include "stage/standardize.h"
#include "cli/fitter.h"

static const Tool TOOL = {
    .name = "standardize",
    .summary = "give each feature mean 0 and variance 1 on the train rows",
    .description =
        "Replaces the features in place, using the population sd. A feature that is "
        "constant on the train rows is only centred. Ranks tame long tails and outliers.",
    .example = "kp synth friedman | kp split | kp standardize --method rank"};

int main(int argc, char **argv) {
    return fitter_main(&TOOL, &STANDARDIZE, argc, argv);
}
