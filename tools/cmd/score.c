#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "eval/bootstrap.h"
#include "eval/curves.h"
#include "numeric/array.h"
#include "stage/scoring.h"
#include "table/cells.h"

enum { RELIABILITY, ROC, DECILES, HISTOGRAM, CONFUSION };

static const char *const CURVES[] = {"reliability", "roc",       "deciles",
                                     "histogram",   "confusion", NULL};
static const char *const TASKS[] = {"class", "regress", NULL};

static int set = -1, task = -1, curve = -1;
static size_t bins = 10, resamples = 1000, seed = 0;
static bool wants_ci;
static const char *by_name, *rival_path;

static const Option OPTIONS[] = {
    {"set", "NAME", "the rows to score (default test, or all without a .set)", .choice = &set,
     .choices = SET_NAMES},
    {"task", "KIND",
     "what .pred is (default class if the train rows' target is text or has two values)",
     .choice = &task, .choices = TASKS},
    {"bins", "N", "for ece, max_gap and the binned curves", .count = &bins,
     .range = BETWEEN(1, 1e5)},
    {"curve", "KIND", "write this table instead of the metrics", .choice = &curve,
     .choices = CURVES},
    {"by", "NAME", "score each value of this column apart", .text = &by_name},
    {"against", "FILE",
     "subtract the metrics of another model's table of the same rows; with --ci, "
     "the interval is paired",
     .text = &rival_path},
    {"ci", NULL, "add the 95% bootstrap interval, as low and high", .flag = &wants_ci},
    {"resamples", "N", "of the bootstrap", .count = &resamples, .range = BETWEEN(10, 1e6)},
    {"seed", "N", "of the bootstrap", .count = &seed, .range = SEEDS},
    {0}};

static Tool tool = {
    .name = "score",
    .summary = "measure predictions against the target",
    .description =
        "Writes metric and value rows, starting with n. Two classes: auc, accuracy, hinge and, "
        "with "
        ".prob, logloss, brier, ece, max_gap, mean_prob, base_rate. Regression: rmse, mae, r2 and, "
        "with .sd, coverage95, nlpd. With .class: accuracy, macro_f1, and the counts "
        "confusion:ACTUAL:PREDICTED. An undefined value is NaN, with the reason on stderr.",
    .example = "kp synth blobs | kp split | kp linear --loss logistic | kp score --ci",
    .groups = {OPTIONS}};

// Output starts only once all input has been checked. Under --by, a line starts with its group.
static void begin_line(const char *group) {
    if (group)
        printf("%s\t", group);
}

static void end_line(const double *values, size_t count) {
    for (size_t k = 0; k < count; k++) {
        char text[NUMBER_TEXT];
        number_print(values[k], text);
        printf("%s%c", text, k + 1 < count ? '\t' : '\n');
    }
}

// What came out as NaN. Thousands of groups may share the cause, so it is told once.
static struct {
    const char *metric, *reason;
    char *group;
    size_t groups;
} undefined;

static void record_undefined(const char *metric, const Scored *s, const char *group) {
    if (undefined.groups++ > 0)
        return;
    undefined.metric = isnan(s->y[0]) ? "every metric" : metric;
    undefined.group = group ? text_copy(group) : NULL;
    undefined.reason = text_equals(metric, "r2")     ? "the target does not vary"
                       : text_equals(metric, "nlpd") ? "a .sd is zero"
                       : isnan(s->y[0]) ? "there is only one class; say which label is positive "
                                          "with --positive, or give --task regress"
                       : s->classes     ? "the rows have only one class"
                                        : "the values overflow";
}

static void explain_undefined(void) {
    if (undefined.groups > 1)
        warn("%zu groups have an undefined metric, such as %s for %.80s: %s", undefined.groups,
             undefined.metric, undefined.group, undefined.reason);
    else if (undefined.groups == 1)
        warn("%s is undefined%s%.80s: %s", undefined.metric, undefined.group ? " for " : "",
             undefined.group ? undefined.group : "", undefined.reason);
    free(undefined.group);
}

static void write_confusion(const Scored *s, char *const *labels, const char *group) {
    double *counts = confusion_counts(s);
    for (size_t k = 0; k < s->classes * s->classes; k++) {
        begin_line(group);
        printf(curve == CONFUSION ? "%s\t%s\t" : "confusion:%s:%s\t", labels[k / s->classes],
               labels[k % s->classes]);
        end_line((double[]){counts[k], NAN, NAN}, wants_ci ? 3 : 1);
    }
    free(counts);
}

static void write_metrics(const Scored *s, const Scored *rival, const char *group) {
    const Metrics metrics = metrics_against(s, rival);
    const Intervals ci = wants_ci ? bootstrap(s, rival, resamples, seed) : (Intervals){0};
    for (size_t m = 0; m < metrics.count; m++)
        if (isnan(metrics.value[m])) {
            record_undefined(metrics.name[m], s, group);
            break;
        }
    for (size_t m = 0; m < metrics.count; m++) {
        begin_line(group);
        printf("%s\t", metrics.name[m]);
        end_line((double[]){metrics.value[m], ci.low.value[m], ci.high.value[m]}, wants_ci ? 3 : 1);
    }
}

static void write_curve(const Scored *s, const char *group, const char *heading, bool is_first) {
    static Curve (*const MAKERS[])(const Scored *) = {curve_reliability, curve_roc, curve_deciles,
                                                      curve_histogram};
    const Curve made = MAKERS[curve](s);
    if (is_first)
        begin_line(heading);
    for (size_t c = 0; is_first && c < made.columns; c++)
        printf("%s%c", made.names[c], c + 1 < made.columns ? '\t' : '\n');
    if (curve == ROC && isnan(metric_auc(s)))
        record_undefined("roc", s, group);
    for (size_t r = 0; r < made.rows; r++) {
        begin_line(group);
        end_line(made.values + r * made.columns, made.columns);
    }
    free(made.values);
}

static void check_curve(const Scored *s) {
    if (curve >= 0 && (curve == CONFUSION) != s->is_labeled)
        fail("--curve %s needs %s", CURVES[curve],
             s->is_labeled ? "scores, not a column '.class'" : "a column '.class'");
    if ((curve == ROC || curve == RELIABILITY) && s->classes == 0)
        fail("--curve %s needs two classes; deciles is its like for regression", CURVES[curve]);
    if (curve == RELIABILITY && !s->prob)
        fail("--curve reliability needs a column '.prob'; pipe the table through platt first");
}

static Scoring read_rival(const Table *table, const size_t *rows, const Scored *own) {
    Table *other = read_table_file(rival_path);
    if (other->rows != table->rows)
        fail("%s has %zu rows and the input has %zu; --against needs the same rows", rival_path,
             other->rows, table->rows);
    const Column *y = target_column(table), *other_y = table_require(other, ".y", "--against");
    const Column *sets = table_find(table, ".set"), *other_sets = table_find(other, ".set");
    for (size_t k = 0; k < own->n; k++)
        if (!text_equals(cell(y, rows[k]), cell(other_y, rows[k])) ||
            set_of_row(table, sets, rows[k]) != set_of_row(other, other_sets, rows[k]))
            fail("%s, line %zu: the target or set differs from the input's; --against needs the "
                 "same "
                 "rows and split",
                 rival_path, other->lines[rows[k]]);
    const Scoring rival = scoring_of(other, rows, own->n, task, bins, given_recoder());
    if (rival.scored.is_labeled != own->is_labeled)
        fail("only one of %s and the input has a column '.class'", rival_path);
    table_free(other);
    return rival;
}

static void write_group(const Scoring *own, const Scoring *rival, const size_t *members,
                        size_t count, const char *group, bool is_first) {
    Scored s = scored_subset(&own->scored, members, count);
    Scored other = rival ? scored_subset(&rival->scored, members, count) : (Scored){0};
    if (curve >= 0 && curve != CONFUSION) {
        write_curve(&s, group, by_name, is_first);
    } else {
        if (is_first) {
            begin_line(by_name);
            puts(curve == CONFUSION ? "actual\tpredicted\tn"
                 : wants_ci         ? "metric\tvalue\tlow\thigh"
                                    : "metric\tvalue");
        }
        if (curve < 0)
            write_metrics(&s, rival ? &other : NULL, group);
        if (s.is_labeled && !rival)
            write_confusion(&s, own->labels.names, group);
    }
    scored_free(&s);
    scored_free(&other);
}

// Without --by, all rows are the one group of a missing value.
static void write_groups(const Table *table, const size_t *rows, const Scoring *own,
                         const Scoring *rival) {
    const size_t n = own->scored.n;
    Levels groups =
        by_name ? column_levels(named_column(table, by_name, "--by"), rows, n) : (Levels){0};
    double *key = NEW(double, n);
    for (size_t k = 0; groups.code && k < n; k++)
        key[k] = (double)min_size(groups.code[k], groups.count);
    size_t *order = sort_order(key, n);
    for (size_t start = 0, end = 0; start < n; start = end) {
        while (end < n && key[order[end]] == key[order[start]])
            end++;
        const size_t g = (size_t)key[order[start]];
        write_group(own, rival, order + start, end - start,
                    !by_name           ? NULL
                    : g < groups.count ? groups.names[g]
                                       : "NA",
                    start == 0);
    }
    free(order);
    free(key);
    levels_free(&groups);
}

int main(int argc, char **argv) {
    tool_start(&tool, argc, argv);
    options_exclude("curve", "ci");
    options_exclude("curve", "against");
    Table *table = pipe_read();
    size_t n = 0, *rows = rows_to_score(table, set, &n);
    n = keep_labeled(table, rows, n, "scored");
    Scoring own = scoring_of(table, rows, n, task, bins, given_recoder());
    Scoring rival = rival_path ? read_rival(table, rows, &own.scored) : (Scoring){0};
    check_curve(&own.scored);
    write_groups(table, rows, &own, rival_path ? &rival : NULL);
    explain_undefined();
    warn_if_in_sample(table, set);
    scoring_free(&own);
    scoring_free(&rival);
    free(rows);
    table_free(table);
    return tool_finish();
}
