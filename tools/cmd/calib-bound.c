#include "cli/pipe.h"
#include "cli/tool.h"
#include "frame/rows.h"
#include "score/bound.h"

static const char *const LOSSES[] = {[SURROGATE_HINGE] = "hinge",
                                     [SURROGATE_LOGISTIC] = "logistic",
                                     [SURROGATE_SQUARED] = "squared",
                                     [SURROGATE_SQUARED_HINGE] = "squared-hinge",
                                     [SURROGATE_EXPONENTIAL] = "exponential",
                                     NULL};

typedef struct {
    BoundSettings bound;
    double first_excess;
} Settings;

static const Option OPTIONS[] = {
    {"--loss", "NAME", "the surrogate loss", .into = FIELD(Settings, bound.loss),
     .choices = LOSSES},
    {"--excess", "E", "excess surrogate risks to bound, instead of reading a table",
     .into = FIELD(Settings, first_excess), .range = NOT_NEGATIVE, .takes_list = true},
    {"--inverse", NULL,
     "take each excess as a wanted excess 0-1 risk, and write as .bound the "
     "surrogate excess that guarantees it",
     .into = FIELD(Settings, bound.is_inverse)},
    {"--set", "NAME", "the rows to audit (default test, or all without a .set)",
     .into = FIELD(Settings, bound.set), .choices = SET_NAMES},
    {"--rows", NULL, "instead of the audit, add each row's .regret, .regret_01 and .bound",
     .into = FIELD(Settings, bound.by_row)},
    {0}};

static const Tool TOOL = {
    .name = "calib-bound",
    .summary = "bound excess classification error by excess surrogate risk",
    .description =
        "Given --excess, or a table with a column excess, writes .bound: the most excess 0-1 risk "
        "that a score with that excess surrogate risk can have. The logistic loss also gets the "
        "looser .sqrt_bound. Given a table with .eta, the true P(positive), and .pred, it audits "
        "the bound instead, and writes metric and value rows.",
    .example = "kp calib-bound --loss logistic --excess 0.01,0.1",
    .options = {{OPTIONS, 0}}};

int main(int argc, char **argv) {
    Settings settings = {BOUND_DEFAULTS, NAN};
    const Options *given = tool_start(&TOOL, &settings, argc, argv);
    options_exclude(given, "--excess", "--input");
    options_exclude(given, "--excess", "--rows");
    options_exclude(given, "--set", "--rows");
    const Setting *excess = option_given(given, "--excess");
    Table *table =
        excess ? bound_list(excess->values, excess->count, &settings.bound) : pipe_read();
    if (!excess)
        bound_table(table, &settings.bound);
    pipe_write(table);
    table_free(table);
    return tool_finish();
}
