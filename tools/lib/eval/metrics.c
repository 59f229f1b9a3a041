#include "eval/metrics.h"

#include "base/memory.h"
#include "eval/curves.h"
#include "numeric/array.h"

#include <float.h>

static const double NORMAL_95 = 1.959963984540054; // 95% of a normal lies within this many sd

static void add_metric(Metrics *metrics, const char *name, double value) {
    metrics->name[metrics->count] = name;
    metrics->value[metrics->count++] = value;
}

double metric_rmse(const Scored *s) {
    long double total = 0;
    for (size_t i = 0; i < s->n; i++)
        total += (long double)(s->pred[i] - s->y[i]) * (s->pred[i] - s->y[i]);
    return (double)sqrtl(total / (long double)s->n);
}

double metric_auc(const Scored *s) {
    const Curve roc = curve_roc(s);
    double area = 0;
    for (size_t k = 1; k < roc.rows; k++) {
        const double *now = roc.values + k * roc.columns, *before = now - roc.columns;
        area += (now[ROC_FPR] - before[ROC_FPR]) * (now[ROC_TPR] + before[ROC_TPR]) / 2;
    }
    free(roc.values);
    return area;
}

static double predicted_class(const Scored *s, size_t i) {
    return s->is_labeled ? s->pred[i] : s->pred[i] >= 0;
}

static double actual_class(const Scored *s, size_t i) {
    return s->is_labeled ? s->y[i] : s->y[i] > 0;
}

double metric_accuracy(const Scored *s) {
    double right = 0;
    for (size_t i = 0; i < s->n; i++)
        right += predicted_class(s, i) == actual_class(s, i);
    return right / (double)s->n;
}

double *confusion_counts(const Scored *s) {
    double *counts = NEW(double, s->classes * s->classes);
    for (size_t i = 0; i < s->n; i++)
        counts[(size_t)actual_class(s, i) * s->classes + (size_t)predicted_class(s, i)]++;
    return counts;
}

// Over the classes that are seen or predicted.
static double macro_f1(const Scored *s) {
    double *counts = confusion_counts(s), total = 0, present = 0;
    for (size_t c = 0; c < s->classes; c++) {
        double mentions = 0;
        for (size_t other = 0; other < s->classes; other++)
            mentions += counts[c * s->classes + other] + counts[other * s->classes + c];
        total += mentions > 0 ? 2 * counts[c * s->classes + c] / mentions : 0;
        present += mentions > 0;
    }
    free(counts);
    return total / present;
}

static void add_regression(Metrics *metrics, const Scored *s) {
    const double n = (double)s->n, rmse = metric_rmse(s), sd = moments(s->y, s->n, 1).sd;
    double absolute = 0, covered = 0, surprise = 0;
    for (size_t i = 0; i < s->n; i++) {
        const double error = fabs(s->pred[i] - s->y[i]);
        absolute += error;
        if (s->sd) {
            covered += error <= NORMAL_95 * s->sd[i];
            surprise += log(s->sd[i]) + (log(2 * M_PI) + square(error / s->sd[i])) / 2;
        }
    }
    add_metric(metrics, "rmse", rmse);
    add_metric(metrics, "mae", absolute / n);
    add_metric(metrics, "r2", sd > 0 ? 1 - square(rmse / sd) : NAN);
    if (s->sd) {
        add_metric(metrics, "coverage95", covered / n);
        add_metric(metrics, "nlpd", surprise / n);
    }
}

static void add_probability(Metrics *metrics, const Scored *s) {
    const double n = (double)s->n;
    double logloss = 0, brier = 0, positives = 0, ece = 0, max_gap = 0;
    for (size_t i = 0; i < s->n; i++) {
        const double given = s->y[i] > 0 ? s->prob[i] : 1 - s->prob[i];
        logloss -= log(fmax(given, DBL_EPSILON));
        brier += square(1 - given);
        positives += s->y[i] > 0;
    }
    const Curve bins = curve_reliability(s);
    for (size_t k = 0; k < bins.rows; k++) {
        const double *bin = bins.values + k * bins.columns;
        const double gap = fabs(bin[BIN_OBSERVED] - bin[BIN_PREDICTED]);
        ece += bin[BIN_ROWS] / n * gap;
        max_gap = fmax(max_gap, gap);
    }
    free(bins.values);
    add_metric(metrics, "logloss", logloss / n);
    add_metric(metrics, "brier", brier / n);
    add_metric(metrics, "ece", ece);
    add_metric(metrics, "max_gap", max_gap);
    add_metric(metrics, "mean_prob", sum(s->prob, s->n) / n);
    add_metric(metrics, "base_rate", positives / n);
}

static double mean_hinge(const Scored *s) {
    double total = 0;
    for (size_t i = 0; i < s->n; i++)
        total += fmax(0, 1 - s->y[i] * s->pred[i]);
    return total / (double)s->n;
}

Metrics metrics_of(const Scored *s) {
    Metrics metrics = {0};
    add_metric(&metrics, "n", (double)s->n);
    if (s->classes == 0) {
        add_regression(&metrics, s);
    } else if (s->is_labeled) {
        add_metric(&metrics, "accuracy", metric_accuracy(s));
        add_metric(&metrics, "macro_f1", macro_f1(s));
    } else {
        add_metric(&metrics, "auc", metric_auc(s));
        add_metric(&metrics, "accuracy", metric_accuracy(s));
        add_metric(&metrics, "hinge", mean_hinge(s));
        if (s->prob)
            add_probability(&metrics, s);
        if (isnan(s->y[0])) // it is not known which class the rows have
            for (size_t m = 1; m < metrics.count; m++)
                metrics.value[m] = NAN;
    }
    return metrics;
}
