#include "suggest/options.h"

#include "base/message.h"

const Option SUGGEST_OPTIONS[] = {
    {"--range", "NAME=RANGE",
     "what may be tried: LOW:HIGH, then :log to search its logarithm and :int for whole numbers; "
     "or levels, as A|B|C",
     .into = FIELD(SuggestSettings, ranges), .takes_list = true},
    {"--maximize", NULL, "a higher result is better", .into = FIELD(SuggestSettings, maximizes)},
    {"--minimize", NULL, "a lower result is better", .into = FIELD(SuggestSettings, minimizes)},
    {"--count", "N", "how many runs to suggest", .into = FIELD(SuggestSettings, count),
     .range = BETWEEN(1, 1000)},
    {"--best", NULL, "write the run that is now believed best instead, with .prob_best",
     .into = FIELD(SuggestSettings, wants_best)},
    {"--seed", "N", "of the draws", .into = FIELD(SuggestSettings, seed), .range = SEEDS},
    {0}};

void suggest_check_options(const Options *given, bool has_candidates) {
    options_exclude(given, "--maximize", "--minimize");
    options_exclude(given, "--best", "--count");
    if (!has_candidates && !option_given(given, "--range"))
        fail_usage("say what may be tried, with --range or --candidates");
    if (!option_given(given, "--maximize") && !option_given(given, "--minimize"))
        fail_usage("say which way is better, with --maximize or --minimize");
}
