#include "score/sheet.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "eval/bootstrap.h"
#include "eval/curves.h"

#include <math.h>
#include <stdlib.h>

static void begin_line(const ScoreSheet *sheet, const char *group) {
    if (group)
        fprintf(sheet->out, "%s\t", group);
}

static void end_line(const ScoreSheet *sheet, const double *values, size_t count) {
    for (size_t k = 0; k < count; k++) {
        char text[NUMBER_TEXT];
        number_print(values[k], text);
        fprintf(sheet->out, "%s%c", text, k + 1 < count ? '\t' : '\n');
    }
}

// No tool could read a table with two columns of one name, as the groups of a column `size` would
// give.
static void write_header_once(ScoreSheet *sheet, const char *const *names, size_t count) {
    if (sheet->has_header)
        return;
    const char *by = last_name(sheet->settings->by);
    for (size_t c = 0; by && c < count; c++)
        if (text_equals(by, names[c]))
            fputs("by_", sheet->out);
    begin_line(sheet, by);
    for (size_t c = 0; c < count; c++)
        fprintf(sheet->out, "%s%c", names[c], c + 1 < count ? '\t' : '\n');
    sheet->has_header = true;
}

static Undefined why_undefined(const char *metric, const Scored *s) {
    if (isnan(s->y[0]))
        return (Undefined){.metric = "every metric",
                           .reason = "there is only one class",
                           .remedy = NAME_THE_POSITIVE_OR_REGRESS};
    if (text_equals(metric, "r2"))
        return (Undefined){.metric = metric, .reason = "the target does not vary"};
    if (text_equals(metric, "nlpd"))
        return (Undefined){.metric = metric, .reason = "a .sd is zero"};
    if (text_equals(metric, "poisson_deviance") || text_equals(metric, "tweedie_deviance"))
        return (Undefined){.metric = metric, .reason = "a prediction is not above 0"};
    if (text_equals(metric, "total_ratio"))
        return (Undefined){.metric = metric, .reason = "the targets add up to 0"};
    if (text_equals(metric, "precision"))
        return (Undefined){.metric = metric, .reason = "no row is called positive"};
    if (text_equals(metric, "calibration_slope"))
        return (Undefined){.metric = metric, .reason = "the classes' probabilities do not overlap"};
    if (s->classes > 0)
        return (Undefined){.metric = metric, .reason = "the rows have only one class"};
    return (Undefined){.metric = metric, .reason = "the values overflow"};
}

static void record_undefined(ScoreSheet *sheet, const char *group, const char *metric,
                             const Scored *s) {
    if (sheet->undefined.groups == 0) {
        sheet->undefined = why_undefined(metric, s);
        sheet->undefined.group = group;
    }
    sheet->undefined.groups++;
}

void sheet_warn_of_undefined(const ScoreSheet *sheet) {
    const Undefined *first = &sheet->undefined;
    if (first->groups > 1)
        warn_with(first->remedy, "%zu groups have an undefined metric, such as %s for %.80s: %s",
                  first->groups, first->metric, first->group, first->reason);
    else if (first->group)
        warn_with(first->remedy, "%s is undefined for %.80s: %s", first->metric, first->group,
                  first->reason);
    else if (first->groups == 1)
        warn_with(first->remedy, "%s is undefined: %s", first->metric, first->reason);
}

// The value, and then its interval if that is wanted.
static size_t numbers_per_metric(const ScoreSheet *sheet) {
    return sheet->settings->wants_ci ? 3 : 1;
}

static void write_counts(const ScoreSheet *sheet, const char *group, const Scored *s) {
    const char *form = sheet->settings->curve == CURVE_CONFUSION ? "%s\t%s\t" : "confusion:%s:%s\t";
    double *counts = confusion_counts(s);
    for (size_t k = 0; k < s->classes * s->classes; k++) {
        begin_line(sheet, group);
        fprintf(sheet->out, form, sheet->labels[k / s->classes], sheet->labels[k % s->classes]);
        end_line(sheet, (double[]){counts[k], NAN, NAN}, numbers_per_metric(sheet));
    }
    FREE(counts);
}

// Says which label the precision, the recall and the probabilities are of.
static void write_positives(const ScoreSheet *sheet, const char *group, const Scored *s) {
    const double count = positive_count(s);
    begin_line(sheet, group);
    fprintf(sheet->out, "positive:%s\t", sheet->labels[1]);
    end_line(sheet, (double[]){count, count, count}, numbers_per_metric(sheet));
}

static void write_confusion(ScoreSheet *sheet, const char *group, const Scored *s) {
    write_header_once(sheet, (const char *[]){"actual", "predicted", "n"}, 3);
    write_counts(sheet, group, s);
}

static void write_metrics(ScoreSheet *sheet, const char *group, const Scored *s,
                          const Scored *rival) {
    const ScoreSettings *settings = sheet->settings;
    const size_t numbers = numbers_per_metric(sheet);
    write_header_once(sheet, (const char *[]){"metric", "value", "low", "high"}, 1 + numbers);
    const Metrics metrics = metrics_against(s, rival);
    const Intervals ci = settings->wants_ci
                             ? bootstrap(s, rival, settings->resamples, settings->seed)
                             : (Intervals){0};
    const char *undefined = NULL;
    for (size_t m = 0; m < metrics.count; m++) {
        begin_line(sheet, group);
        fprintf(sheet->out, "%s\t", metrics.name[m]);
        end_line(sheet, (double[]){metrics.value[m], ci.low.value[m], ci.high.value[m]}, numbers);
        if (!undefined && isnan(metrics.value[m]))
            undefined = metrics.name[m];
        // The counts keep their lines, whether or not there are probabilities to score.
        if (!rival && text_equals(metrics.name[m], "macro_f1"))
            write_counts(sheet, group, s);
    }
    if (!rival && !s->is_labeled && sheet->label_count == 2)
        write_positives(sheet, group, s);
    if (undefined)
        record_undefined(sheet, group, undefined, s);
}

static void write_curve(ScoreSheet *sheet, const char *group, const Scored *s) {
    static Curve (*const MAKERS[])(const Scored *) = {[CURVE_RELIABILITY] = curve_reliability,
                                                      [CURVE_ROC] = curve_roc,
                                                      [CURVE_DECILES] = curve_deciles,
                                                      [CURVE_HISTOGRAM] = curve_histogram,
                                                      [CURVE_PR] = curve_pr,
                                                      [CURVE_COVERAGE] = curve_coverage,
                                                      [CURVE_QUANTILES] = curve_quantiles};
    const Curve curve = MAKERS[sheet->settings->curve](s);
    write_header_once(sheet, curve.names, curve.columns);
    for (size_t r = 0; r < curve.rows; r++) {
        begin_line(sheet, group);
        end_line(sheet, curve.values + r * curve.columns, curve.columns);
    }
    if (sheet->settings->curve == CURVE_ROC && isnan(metric_auc(s)))
        record_undefined(sheet, group, "roc", s);
    if (sheet->settings->curve == CURVE_PR && isnan(curve.values[PR_RECALL]))
        record_undefined(sheet, group, "recall", s);
    FREE(curve.values);
}

void sheet_write(ScoreSheet *sheet, const char *group, const Scored *scored, const Scored *rival) {
    if (sheet->settings->curve == NO_CURVE)
        write_metrics(sheet, group, scored, rival);
    else if (sheet->settings->curve == CURVE_CONFUSION)
        write_confusion(sheet, group, scored);
    else
        write_curve(sheet, group, scored);
}
