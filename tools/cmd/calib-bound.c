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

static BoundSettings settings;
static double first_excess = NAN;

static const Option OPTIONS[] = {
    {"loss", "NAME", "the surrogate loss", .choice = &settings.loss, .choices = LOSSES},
    {"excess", "E", "excess surrogate risks to bound, instead of reading a table",
     .number = &first_excess, .range = NOT_NEGATIVE, .takes_list = true},
    {"inverse", NULL,
     "take each excess as a wanted excess 0-1 risk, and write as .bound the "
     "surrogate excess that guarantees it",
     .flag = &settings.is_inverse},
    {"set", "NAME", "the rows to audit (default test, or all without a .set)",
     .choice = &settings.set, .choices = SET_NAMES},
    {"rows", NULL, "instead of the audit, add each row's .regret, .regret_01 and .bound",
     .flag = &settings.by_row},
    {0}};

static Tool tool = {
    .name = "calib-bound",
    .summary = "bound excess classification error by excess surrogate risk",
    .description =
        "Given --excess, or a table with a column excess, writes .bound: the most excess 0-1 risk "
        "that a score with that excess surrogate risk can have. The logistic loss also gets the "
        "looser .sqrt_bound. Given a table with .eta, the true P(positive), and .pred, it audits "
        "the bound instead, and writes metric and value rows.",
    .example = "kp calib-bound --loss logistic --excess 0.01,0.1",
    .options = OPTIONS};

int main(int argc, char **argv) {
    settings = BOUND_DEFAULTS;
    tool_start(&tool, argc, argv);
    options_exclude("excess", "input");
    options_exclude("excess", "rows");
    options_exclude("set", "rows");
    const Given *excess = option_given("excess");
    Table *table = excess ? bound_list(excess->values, excess->count, &settings) : pipe_read();
    if (!excess)
        bound_table(table, &settings);
    pipe_write(table);
    table_free(table);
    return tool_finish();
}
