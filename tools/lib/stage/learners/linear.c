#include "model/linear.h"
#include "stage/common_options.h"
#include "stage/learner.h"
#include "stage/learners/learners.h"

static const Option OPTIONS[] = {
    {"--loss", "NAME",
     "the loss (default logistic if the target is text or has two values, else squared)",
     .into = FIELD(LinearSettings, loss), .choices = LOSS_NAMES},
    {"--lambda", "L",
     "the weight of the penalty (default 0 for the squared, Poisson and Tweedie losses, else as "
     "--cost 1)",
     .into = FIELD(LinearSettings, lambda), .range = NOT_NEGATIVE, .takes_list = true},
    {"--cost", "C", "the same as --lambda 1/(C x train rows)", .into = FIELD(LinearSettings, cost),
     .range = BETWEEN(1e-100, 1e100), .takes_list = true},
    {0}};

static void check(const Options *given, void *settings) {
    (void)settings;
    options_exclude(given, "--lambda", "--cost");
}

const StageType LINEAR_STAGE = {
    .tool = "linear",
    .methods = &LEARNER_METHODS,
    .model = &LINEAR,
    .defaults = &(const LinearSettings)LINEAR_DEFAULTS,
    .options = {{OPTIONS, 0}, {POWER_OPTIONS, offsetof(LinearSettings, power)}},
    .check = check};
