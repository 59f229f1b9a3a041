#include "drift/options.h"

#include "base/message.h"

const Option DRIFT_OPTIONS[] = {
    {"--each", NULL, "write every new row with .novelty instead",
     .into = FIELD(DriftSettings, judges_each)},
    {"--group", "NAME", "rows with the same value here go together (default .by_group)",
     .into = FIELD(DriftSettings, group)},
    {"--by-time", "NAME",
     "rows that are near in this number or date go together (default .by_time)",
     .into = FIELD(DriftSettings, time)},
    {"--permutations", "N", "the least p is 1 over one more than this",
     .into = FIELD(DriftSettings, permutations), .range = BETWEEN(19, 1e5)},
    {"--seed", "N", "of the draws", .into = FIELD(DriftSettings, seed), .range = SEEDS},
    {0}};

void drift_check_options(const Options *given) {
    options_exclude(given, "--group", "--by-time");
    options_exclude(given, "--each", "--permutations");
    if (option_given(given, "--keep") || option_given(given, "--positive"))
        fail_usage("--keep and --positive have no effect here; leave them out");
}
