#include "model/krr.h"
#include "cli/kernel_options.h"
#include "cli/learner.h"

static KrrSettings settings = KRR_DEFAULTS;

static const Option OPTIONS[] = {
    {"lambda", "L", "the ridge added to the kernel matrix's diagonal",
     .number = &settings.ridge.lambda, .range = NOT_NEGATIVE, .takes_list = true},
    {"no-center", NULL, "do not centre the target on its train mean",
     .flag = &settings.ridge.no_center},
    {"centers", "M",
     "approximate the fit on this many random train rows (Nystrom), for tables too "
     "long for an exact one",
     .count = &settings.centers, .range = BETWEEN(1, 1e9), .takes_list = true},
    {0}};

static Tool tool = {
    .name = "krr",
    .summary = "kernel ridge regression, exact or on a million rows",
    .description = "Solves (K + lambda I) alpha = y - mean and writes .pred. Past 3,000 train rows "
                   "it iterates instead of factoring, and never stores K. In an MPI build, it "
                   "shares the rows of --input among the ranks that mpirun starts.",
    .example =
        "kp synth friedman | kp split | kp standardize | kp krr --lambda 0.01,0.1,1 | kp score"};

static void check(void) {
    check_kernel_options(&settings.kernel);
    options_exclude("centers", "solver");
}

int main(int argc, char **argv) {
    add_kernel_options(&tool, &settings.kernel, KERNEL_NAMES);
    tool_add_options(&tool, OPTIONS);
    add_solver_options(&tool, &settings.ridge);
    return learner_main(&tool, &KRR, &settings, check, argc, argv);
}
