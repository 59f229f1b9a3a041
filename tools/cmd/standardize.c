#include "stage/standardize.h"
#include "cli/fitter.h"

static const char *const METHODS[] = {[SCALE_VALUES] = "z", [SCALE_RANKS] = "rank", NULL};
static StandardizeSettings settings = {SCALE_VALUES};

static const Option OPTIONS[] = {
    {"method", "NAME", "scale the value itself, or its mid-rank quantile among the train rows",
     .choice = &settings.method, .choices = METHODS},
    {0}};

static Tool tool = {
    .name = "standardize",
    .summary = "give each feature mean 0 and variance 1 on the train rows",
    .description =
        "Replaces the features in place, using the population sd. A feature that is "
        "constant on the train rows is only centred. Ranks tame long tails and outliers.",
    .example = "kp synth friedman | kp split | kp standardize --method rank",
    .options = OPTIONS};

int main(int argc, char **argv) {
    fitter_start(&tool, argc, argv);
    return fitter_run(&tool, STANDARDIZE, &settings, NULL);
}
