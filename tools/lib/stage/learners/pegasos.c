#include "model/pegasos.h"
#include "stage/learner.h"
#include "stage/learners/learners.h"

static const Option OPTIONS[] = {
    {"--lambda", "L", "the weight of the penalty", .into = FIELD(PegasosSettings, lambda),
     .range = POSITIVE, .takes_list = true},
    {"--epochs", "N", "passes over the train rows", .into = FIELD(PegasosSettings, epochs),
     .range = BETWEEN(1, 1e6), .takes_list = true},
    {0}};

const StageType PEGASOS_STAGE = {.tool = "pegasos",
                                 .methods = &LEARNER_METHODS,
                                 .model = &PEGASOS,
                                 .defaults = &(const PegasosSettings)PEGASOS_DEFAULTS,
                                 .options = {{OPTIONS, 0}}};
