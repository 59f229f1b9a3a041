#include "score/bound.h"

#include "base/memory.h"
#include "base/message.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "table/cells.h"

const BoundSettings BOUND_DEFAULTS = {.loss = SURROGATE_HINGE, .set = SET_NOT_CHOSEN};

static void put_bounds(Table *table, const double *excess, const BoundSettings *settings) {
    double *bound = NEW(double, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        bound[i] = (settings->is_inverse ? bound_psi : bound_of)(settings->loss, excess[i]);
    table_adopt_numbers(table, ".bound", bound);
    if (settings->loss != SURROGATE_LOGISTIC) {
        table_drop(table, ".sqrt_bound");
        return;
    }
    double *loose = NEW(double, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        loose[i] = settings->is_inverse ? excess[i] * excess[i] / 2 : bound_square_root(excess[i]);
    table_adopt_numbers(table, ".sqrt_bound", loose);
}

static bool holds_excess_risks(const Table *table) {
    return table_find(table, "excess") &&
           !(table_find(table, ".eta") && table_find(table, ".pred"));
}

Table *bound_list(const double *excess, size_t count, const BoundSettings *settings) {
    for (size_t k = 0; k < count; k++)
        if (settings->is_inverse && excess[k] > 1)
            fail_usage("the excess %g is above 1, which no excess 0-1 risk is", excess[k]);
    Table *table = table_new(count);
    table_adopt_numbers(table, "excess", COPY(double, excess, count));
    put_bounds(table, excess, settings);
    return table;
}

static void bound_column(Table *table, const BoundSettings *settings) {
    const Column *column = table_require(table, "excess", "the bound");
    double *excess = column_amounts(column, NULL, table->rows, "an excess risk is a number",
                                    "is negative, which no excess risk is");
    for (size_t i = 0; settings->is_inverse && i < table->rows; i++)
        if (excess[i] > 1)
            fail_at_cell(column, i, "is above 1, which no excess 0-1 risk is");
    put_bounds(table, excess, settings);
    FREE(excess);
}

typedef struct {
    size_t n;
    double *eta, *f;
} Audited;

static Audited read_audited(const Table *table, int set, bool needs_target) {
    const Column *truth = needed_column(table, ".eta", AUDIT_KNOWN_TRUTH);
    const Column *pred = pred_column(table);
    size_t n = 0, *rows = rows_to_score(table, set, &n);
    if (needs_target)
        n = keep_labeled(table, rows, n, "audited");
    double *eta = column_probabilities(truth, rows, n, "an audited row needs its true probability");
    double *f = column_numbers(pred, rows, n, "an audited row needs a score");
    FREE(rows);
    return (Audited){.n = n, .eta = eta, .f = f};
}

static void audited_free(Audited *audited) {
    FREE(audited->eta);
    FREE(audited->f);
}

static void audit_each_row(Table *table, const BoundSettings *settings) {
    Audited rows = read_audited(table, SET_ALL, false);
    double *regret = NEW(double, rows.n), *lost = NEW(double, rows.n);
    for (size_t i = 0; i < rows.n; i++) {
        regret[i] = regret_surrogate(settings->loss, rows.eta[i], rows.f[i]);
        lost[i] = regret_01(rows.eta[i], rows.f[i]);
    }
    table_adopt_numbers(table, ".regret", regret);
    table_adopt_numbers(table, ".regret_01", lost);
    put_bounds(table, regret, settings);
    audited_free(&rows);
}

static Table *audit_summary(const Table *table, const BoundSettings *settings) {
    static const char *const NAMES[] = {"excess_surrogate", "excess_01", "bound", "slack",
                                        "violations"};
    Audited rows = read_audited(table, settings->set, table_find(table, ".y") != NULL);
    warn_if_in_sample(table, settings->set);
    const Audit audit = bound_audit(settings->loss, rows.eta, rows.f, rows.n);
    audited_free(&rows);
    const double values[] = {audit.excess_surrogate, audit.excess_01, audit.bound,
                             audit.bound - audit.excess_01, (double)audit.violations};
    Table *summary = table_new(LENGTH(NAMES));
    table_adopt_texts(summary, "metric", COPY(const char *, NAMES, LENGTH(NAMES)));
    table_adopt_numbers(summary, "value", COPY(double, values, LENGTH(values)));
    return summary;
}

void bound_table(Table *table, const BoundSettings *settings) {
    if (holds_excess_risks(table))
        bound_column(table, settings);
    else if (settings->is_inverse && table_find(table, ".eta"))
        fail_usage_with(INVERT_AN_EXCESS, "an audit has no inverse");
    else if (settings->by_row)
        audit_each_row(table, settings);
    else
        table_replace_columns(table, audit_summary(table, settings));
}
