#include "model/krr.h"
#include "stage/learner.h"
#include "stage/learners/kernel_options.h"
#include "stage/learners/learners.h"

static const Option OPTIONS[] = {
    {"--lambda", "L", "the ridge added to the kernel matrix's diagonal",
     .into = FIELD(KrrSettings, ridge.lambda), .range = NOT_NEGATIVE, .takes_list = true},
    {"--no-center", NULL, "do not centre the target on its train mean",
     .into = FIELD(KrrSettings, ridge.no_center)},
    {"--centers", "M",
     "approximate the fit on this many random train rows (Nystrom), for tables too "
     "long for an exact one",
     .into = FIELD(KrrSettings, centers), .range = BETWEEN(1, 1e9), .takes_list = true},
    {0}};

static void check(const Options *given, void *settings) {
    check_kernel_options(given, &((const KrrSettings *)settings)->kernel);
}

const StageType KRR_STAGE = {.tool = "krr",
                             .methods = &LEARNER_METHODS,
                             .model = &KRR,
                             .defaults = &(const KrrSettings)KRR_DEFAULTS,
                             .options = {{KERNEL_CHOICE, offsetof(KrrSettings, kernel)},
                                         {KERNEL_OPTIONS, offsetof(KrrSettings, kernel)},
                                         {OPTIONS, 0},
                                         {SOLVER_OPTIONS, offsetof(KrrSettings, ridge)}},
                             .check = check};
