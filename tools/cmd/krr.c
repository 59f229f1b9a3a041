#include "cli/learner.h"
#include "stage/learners/learners.h"

static const Tool TOOL = {
    .name = "krr",
    .summary = "kernel ridge regression, exact or on a million rows",
    .description = "Solves (K + lambda I) alpha = y - mean and writes .pred. Past 3,000 train rows "
                   "it iterates instead of factoring, and never stores K. In an MPI build, it "
                   "shares the rows of --input among the ranks that mpirun starts.",
    .example =
        "kp synth friedman | kp split | kp standardize | kp krr --lambda 0.01,0.1,1 | kp score"};

int main(int argc, char **argv) {
    return learner_main(&TOOL, &KRR_STAGE, argc, argv);
}
