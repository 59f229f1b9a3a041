#include "cli/learner.h"
#include "stage/learners/learners.h"

static const Tool TOOL = {
    .name = "gp",
    .summary = "Gaussian process regression and classification",
    .description = "Writes the posterior mean as .pred, and the sd of a new observation as "
                   ".sd; with --classify, it writes probabilities. "
                   "--kernel auto is for ordinary tables, straight from from-csv, with their text, "
                   "gaps and dates. It stacks GPs with boosted trees and small networks, needs no "
                   "encoding, scaling or tuning, and takes weights, counts and any number of "
                   "classes. Its .sd is each row's own, and it also writes .median. "
                   "With another kernel, hyper-parameters maximise the marginal likelihood: "
                   "exactly up to 3,000 train rows, and summed over neighbourhoods of rows "
                   "beyond that. The fit itself is then exact, unless there are --neighbors. "
                   "In an expression, = holds a setting and ~ starts the search there; each "
                   "term has a learned variance, and --report gives the fitted kernel.",
    .example = "kp synth friedman | kp split | kp gp --kernel auto | kp score"};

int main(int argc, char **argv) {
    return learner_main(&TOOL, &GP_STAGE, argc, argv);
}
