#include "model/gam.h"
#include "stage/common_options.h"
#include "stage/learner.h"
#include "stage/learners/learners.h"

static const char *const LOSSES[] = {[LOSS_SQUARED] = "squared",
                                     [LOSS_LOGISTIC] = "logistic",
                                     [LOSS_POISSON] = "poisson",
                                     [LOSS_TWEEDIE] = "tweedie",
                                     NULL};

static const Option OPTIONS[] = {
    {"--loss", "NAME",
     "the loss (default logistic if the target is text or has two values, else squared)",
     .into = FIELD(GamSettings, loss), .choices = LOSSES},
    {"--knots", "K", "the most for one feature", .into = FIELD(GamSettings, knots),
     .range = BETWEEN(2, 200), .takes_list = true},
    {0}};

const StageType GAM_STAGE = {
    .tool = "gam",
    .methods = &LEARNER_METHODS,
    .model = &GAM,
    .defaults = &(const GamSettings)GAM_DEFAULTS,
    .options = {{OPTIONS, 0}, {POWER_OPTIONS, offsetof(GamSettings, power)}}};
