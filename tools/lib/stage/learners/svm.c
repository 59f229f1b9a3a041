#include "model/svm.h"
#include "stage/learner.h"
#include "stage/learners/kernel_options.h"
#include "stage/learners/learners.h"

static const Option MACHINE_OPTIONS[] = {
    {"--cost", "C", "the price of a unit of loss", .into = FIELD(SvmSettings, machine.cost),
     .range = POSITIVE, .takes_list = true},
    {"--tolerance", "T", "the largest violation of optimality to leave",
     .into = FIELD(SvmSettings, machine.tolerance), .range = POSITIVE},
    {"--cache", "MB", "the most memory for kernel rows",
     .into = FIELD(SvmSettings, machine.cache_megabytes), .range = POSITIVE},
    {0}};

static const Option REGRESSION_OPTIONS[] = {
    {"--epsilon", "E", "errors up to this size cost nothing",
     .into = FIELD(SvmSettings, machine.epsilon), .range = NOT_NEGATIVE, .takes_list = true},
    {0}};

static void check(const Options *given, void *settings) {
    check_kernel_options(given, &((const SvmSettings *)settings)->kernel);
}

const StageType SVM_STAGE = {.tool = "svm",
                             .methods = &LEARNER_METHODS,
                             .model = &SVM,
                             .defaults = &(const SvmSettings)SVM_DEFAULTS,
                             .options = {{KERNEL_CHOICE, offsetof(SvmSettings, kernel)},
                                         {KERNEL_OPTIONS, offsetof(SvmSettings, kernel)},
                                         {MACHINE_OPTIONS, 0}},
                             .check = check};

const StageType SVR_STAGE = {.tool = "svr",
                             .methods = &LEARNER_METHODS,
                             .model = &SVR,
                             .defaults = &(const SvmSettings)SVM_DEFAULTS,
                             .options = {{KERNEL_CHOICE, offsetof(SvmSettings, kernel)},
                                         {KERNEL_OPTIONS, offsetof(SvmSettings, kernel)},
                                         {MACHINE_OPTIONS, 0},
                                         {REGRESSION_OPTIONS, 0}},
                             .check = check};
