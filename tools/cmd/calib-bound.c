#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "eval/bounds.h"
#include "table/cells.h"

static const char *const LOSSES[] = {"hinge",         "logistic",    "squared",
                                     "squared-hinge", "exponential", NULL};

static int loss = SURROGATE_HINGE, set = -1;
static double first_excess = NAN;
static bool inverse, by_row;

static const Option OPTIONS[] = {
    {"loss", "NAME", "the surrogate loss", .choice = &loss, .choices = LOSSES},
    {"excess", "E", "excess surrogate risks to bound, instead of reading a table",
     .number = &first_excess, .range = NOT_NEGATIVE, .takes_list = true},
    {"inverse", NULL,
     "take each excess as a wanted excess 0-1 risk, and write as .bound the "
     "surrogate excess that guarantees it",
     .flag = &inverse},
    {"set", "NAME", "the rows to audit (default test, or all without a .set)", .choice = &set,
     .choices = SET_NAMES},
    {"rows", NULL, "instead of the audit, add each row's .regret, .regret_01 and .bound",
     .flag = &by_row},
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
    .groups = {OPTIONS}};

static const char *const TOO_LARGE = "is above 1, which no excess 0-1 risk is";

// Keeps `excess`.
static void put_bounds(Table *table, double *excess) {
    double *loose = NEW(double, table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        loose[i] = inverse ? excess[i] * excess[i] / 2 : bound_square_root(excess[i]);
        excess[i] = (inverse ? bound_psi : bound_of)(loss, excess[i]);
    }
    table_put_numbers(table, ".bound", excess);
    table_put_numbers(table, ".sqrt_bound", loose);
    if (loss != SURROGATE_LOGISTIC)
        table_drop(table, ".sqrt_bound");
}

static Table *bound_list(const Given *list) {
    for (size_t k = 0; k < list->count; k++)
        if (inverse && list->values[k] > 1)
            fail_usage("--excess: %g %s", list->values[k], TOO_LARGE);
    Table *table = table_new(list->count);
    table_put_numbers(table, "excess", COPY(double, list->values, list->count));
    put_bounds(table, COPY(double, list->values, list->count));
    return table;
}

static void bound_column(Table *table, const Column *column) {
    double *excess = column_numbers(table, column, NULL, table->rows, "an excess risk is a number");
    for (size_t i = 0; i < table->rows; i++)
        if (excess[i] < 0 || (inverse && excess[i] > 1))
            fail_at_cell(table, column, i,
                         excess[i] < 0 ? "is negative, which no excess risk is" : TOO_LARGE);
    put_bounds(table, excess);
}

static void put_regrets(Table *table, const double *eta, const double *f) {
    double *regret = NEW(double, table->rows), *lost = NEW(double, table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        regret[i] = regret_surrogate(loss, eta[i], f[i]);
        lost[i] = regret_01(eta[i], f[i]);
    }
    table_put_numbers(table, ".regret", regret);
    table_put_numbers(table, ".regret_01", lost);
    put_bounds(table, COPY(double, regret, table->rows));
}

static Table *audit_table(const double *eta, const double *f, size_t n) {
    static const char *const NAMES[] = {"excess_surrogate", "excess_01", "bound", "slack",
                                        "violations"};
    const Audit audit = bound_audit(loss, eta, f, n);
    const double values[] = {audit.excess_surrogate, audit.excess_01, audit.bound,
                             audit.bound - audit.excess_01, (double)audit.violations};
    Table *table = table_new(LENGTH(NAMES));
    table_put_texts(table, "metric", COPY(const char *, NAMES, LENGTH(NAMES)));
    table_put_numbers(table, "value", COPY(double, values, LENGTH(values)));
    return table;
}

// Uses up the table.
static Table *audit(Table *table) {
    const Column *truth = needed_column(table, ".eta", AUDIT_KNOWN_TRUTH);
    if (inverse)
        fail_usage("--inverse is for --excess or a column excess, not for an audit");
    const Column *pred = needed_column(table, ".pred", RUN_A_LEARNER_FIRST);
    size_t n = 0, *rows = rows_to_score(table, by_row ? SET_ALL : set, &n);
    if (!by_row && table_find(table, ".y"))
        n = keep_labeled(table, rows, n, "audited");
    double *eta =
        column_numbers(table, truth, rows, n, "an audited row needs its true probability");
    double *f = column_numbers(table, pred, rows, n, "an audited row needs a score");
    for (size_t k = 0; k < n; k++)
        if (eta[k] < 0 || eta[k] > 1)
            fail_at_cell(table, truth, rows[k], "is not a probability");
    if (by_row) {
        put_regrets(table, eta, f);
    } else {
        warn_if_in_sample(table, set);
        table_free(table);
        table = audit_table(eta, f, n);
    }
    free(rows);
    free(eta);
    free(f);
    return table;
}

int main(int argc, char **argv) {
    tool_start(&tool, argc, argv);
    options_exclude("excess", "input");
    options_exclude("excess", "rows");
    options_exclude("set", "rows");
    if (option_given("excess")) {
        pipe_write(bound_list(option_given("excess")));
        return tool_finish();
    }
    Table *table = pipe_read();
    const Column *excess = table_find(table, "excess");
    if (excess && !(table_find(table, ".eta") && table_find(table, ".pred")))
        bound_column(table, excess);
    else
        table = audit(table);
    pipe_write(table);
    return tool_finish();
}
