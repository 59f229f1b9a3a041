#include "eval/metrics.h"

#include "base/memory.h"
#include "base/text.h"
#include "eval/curves.h"
#include "eval/detection.h"
#include "numeric/array.h"

#include <float.h>

static void add_metric(Metrics *metrics, const char *name, double value) {
    metrics->name[metrics->count] = name;
    metrics->value[metrics->count++] = value;
}

static double mass_of(const Scored *s) {
    return total_weight(s->weight, s->n);
}

double metric_rmse(const Scored *s) {
    long double total = 0;
    for (size_t i = 0; i < s->n; i++)
        total +=
            (long double)(s->pred[i] - s->y[i]) * (s->pred[i] - s->y[i]) * weight_at(s->weight, i);
    return (double)sqrtl(total / mass_of(s));
}

static double mean_deviance(const Scored *s) {
    double total = 0;
    for (size_t i = 0; i < s->n; i++)
        total +=
            weight_at(s->weight, i) *
            (s->pred[i] > 0 ? 2 * half_deviance(s->y[i], log(s->pred[i]), fmax(s->power, 1)) : NAN);
    return total / mass_of(s);
}

static double area_under(const Curve *roc) {
    double area = 0;
    for (size_t k = 1; k < roc->rows; k++) {
        const double *now = roc->values + k * roc->columns, *before = now - roc->columns;
        area += (now[ROC_FPR] - before[ROC_FPR]) * (now[ROC_TPR] + before[ROC_TPR]) / 2;
    }
    return area;
}

double metric_auc(const Scored *s) {
    const Curve roc = curve_roc(s);
    const double area = area_under(&roc);
    FREE(roc.values);
    return area;
}

double auc_standard_error(const Scored *s) {
    const double n = (double)s->n, positives = positive_count(&(Scored){.n = s->n, .y = s->y});
    return sqrt((n + 1) / (12 * positives * (n - positives)));
}

static double metric_accuracy(const Scored *s) {
    double right = 0;
    for (size_t i = 0; i < s->n; i++)
        right += weight_at(s->weight, i) * (predicted_class(s, i) == actual_class(s, i));
    return right / mass_of(s);
}

double cv_metric(const Scored *s) {
    if (s->classes == 0)
        return s->are_counts ? mean_deviance(s) : metric_rmse(s);
    return s->classes == 2 ? metric_auc(s) : metric_accuracy(s);
}

const char *cv_metric_name(size_t classes, bool are_counts) {
    if (classes == 0)
        return are_counts ? "cv_deviance" : "cv_rmse";
    return classes == 2 ? "cv_auc" : "cv_accuracy";
}

double *confusion_counts(const Scored *s) {
    double *counts = NEW(double, s->classes * s->classes);
    for (size_t i = 0; i < s->n; i++)
        counts[(size_t)actual_class(s, i) * s->classes + (size_t)predicted_class(s, i)] +=
            weight_at(s->weight, i);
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
    FREE(counts);
    return total / present;
}

static void add_regression(Metrics *metrics, const Scored *s) {
    const double n = mass_of(s), rmse = metric_rmse(s), sd = weighted_sd(s->y, s->weight, s->n);
    double absolute = 0, covered = 0, nlpd = 0;
    for (size_t i = 0; i < s->n; i++) {
        const double error = fabs(s->pred[i] - s->y[i]), w = weight_at(s->weight, i);
        absolute += w * error;
        if (s->sd) {
            covered += w * (error <= NORMAL_95 * s->sd[i]);
            nlpd += w * (log(s->sd[i]) + (log(2 * M_PI) + square(error / s->sd[i])) / 2);
        }
    }
    add_metric(metrics, "rmse", rmse);
    add_metric(metrics, "mae", absolute / n);
    add_metric(metrics, "r2", sd > 0 ? 1 - square(rmse / sd) : NAN);
    if (s->sd) {
        add_metric(metrics, "coverage95", covered / n);
        add_metric(metrics, "nlpd", nlpd / n);
    }
}

// Between the predicted and the observed share, over the bins of the reliability curve.
typedef struct {
    double mean, greatest;
} Gaps;

static Gaps calibration_gaps(const Scored *s) {
    Gaps gaps = {0};
    const double n = mass_of(s);
    const Curve bins = curve_reliability(s);
    for (size_t k = 0; k < bins.rows; k++) {
        const double *bin = bins.values + k * bins.columns;
        const double gap = fabs(bin[BIN_OBSERVED] - bin[BIN_PREDICTED]);
        gaps.mean += bin[BIN_ROWS] / n * gap;
        gaps.greatest = fmax(gaps.greatest, gap);
    }
    FREE(bins.values);
    return gaps;
}

static void add_probability(Metrics *metrics, const Scored *s) {
    const double n = mass_of(s);
    double logloss = 0, brier = 0;
    for (size_t i = 0; i < s->n; i++) {
        const double given = s->y[i] > 0 ? s->prob[i] : 1 - s->prob[i];
        logloss -= weight_at(s->weight, i) * log(fmax(given, DBL_EPSILON));
        brier += weight_at(s->weight, i) * square(1 - given);
    }
    const Gaps gaps = calibration_gaps(s);
    add_metric(metrics, "logloss", logloss / n);
    add_metric(metrics, "brier", brier / n);
    add_metric(metrics, "ece", gaps.mean);
    add_metric(metrics, "max_gap", gaps.greatest);
    add_metric(metrics, "mean_prob", weighted_mean(s->prob, s->weight, s->n));
    add_metric(metrics, "base_rate", positive_count(s) / n);
}

// How well the probability of the predicted class foretells that it is right.
static double top_label_ece(const Scored *s) {
    Scored top = scored_top_class(s);
    const double ece = calibration_gaps(&top).mean;
    scored_free(&top);
    return ece;
}

static void add_class_probabilities(Metrics *metrics, const Scored *s) {
    const double n = mass_of(s);
    double logloss = 0, brier = 0, top2 = 0;
    for (size_t i = 0; i < s->n; i++) {
        const double *marks = s->marks + i * MARKS, w = weight_at(s->weight, i);
        logloss -= w * log(fmax(marks[MARK_OF_ACTUAL], DBL_EPSILON));
        brier += w * marks[MARK_BRIER];
        top2 += w * marks[MARK_TOP_TWO];
    }
    add_metric(metrics, "logloss", logloss / n);
    add_metric(metrics, "brier", brier / n);
    add_metric(metrics, "ece", top_label_ece(s));
    add_metric(metrics, "top2", top2 / n);
}

static double mean_hinge(const Scored *s) {
    double total = 0;
    for (size_t i = 0; i < s->n; i++)
        total += weight_at(s->weight, i) * fmax(0, 1 - s->y[i] * s->pred[i]);
    return total / mass_of(s);
}

static void add_two_classes(Metrics *metrics, const Scored *s) {
    const Curve roc = curve_roc(s);
    add_metric(metrics, "auc", area_under(&roc));
    add_metric(metrics, "accuracy", metric_accuracy(s));
    add_metric(metrics, "hinge", mean_hinge(s));
    if (s->prob)
        add_probability(metrics, s);
    const Detection detection = detection_of(s);
    add_metric(metrics, "precision", detection.precision);
    add_metric(metrics, "recall", detection.recall);
    add_metric(metrics, "f1", detection.f1);
    add_metric(metrics, "average_precision", average_precision(s, &roc));
    FREE(roc.values);
    if (s->prob)
        add_metric(metrics, "calibration_slope", calibration_slope(s));
    if (isnan(s->y[0])) // it is not known which class the rows have
        for (size_t m = 1; m < metrics->count; m++)
            metrics->value[m] = NAN;
}

static void add_many_classes(Metrics *metrics, const Scored *s) {
    add_metric(metrics, "accuracy", metric_accuracy(s));
    add_metric(metrics, "macro_f1", macro_f1(s));
    if (s->marks)
        add_class_probabilities(metrics, s);
}

static void add_mean_loss(Metrics *metrics, const char *name, const double *losses,
                          const Scored *s) {
    if (losses)
        add_metric(metrics, name, weighted_mean(losses, s->weight, s->n));
}

static double total_ratio(const Scored *s) {
    const double actual = weighted_mean(s->y, s->weight, s->n);
    return actual != 0 ? weighted_mean(s->mean, s->weight, s->n) / actual : NAN;
}

Metrics metrics_of(const Scored *s) {
    Metrics metrics = {0};
    add_metric(&metrics, "n", (double)s->n);
    if (s->classes == 0)
        add_regression(&metrics, s);
    else if (s->is_labeled)
        add_many_classes(&metrics, s);
    else
        add_two_classes(&metrics, s);
    if (s->covered) {
        add_metric(&metrics, "coverage", weighted_mean(s->covered, s->weight, s->n));
        add_metric(&metrics, s->classes == 0 ? "width" : "set_size",
                   weighted_mean(s->size, s->weight, s->n));
    }
    if (s->are_counts)
        add_metric(&metrics, s->power > 1 ? "tweedie_deviance" : "poisson_deviance",
                   mean_deviance(s));
    add_mean_loss(&metrics, "pinball", s->pinball, s);
    add_mean_loss(&metrics, "crps", s->crps, s);
    if (s->mean)
        add_metric(&metrics, "total_ratio", total_ratio(s));
    add_mean_loss(&metrics, "cost", s->cost, s);
    return metrics;
}

Band metric_range(const char *name) {
    static const char *const SHARES[] = {"coverage95", "coverage", "auc",       "accuracy",
                                         "ece",        "max_gap",  "mean_prob", "base_rate",
                                         "precision",  "recall",   "f1",        "average_precision",
                                         "macro_f1",   "top2"};
    for (size_t k = 0; k < LENGTH(SHARES); k++)
        if (text_equals(name, SHARES[k]))
            return (Band){0, 1};
    if (text_equals(name, "r2"))
        return (Band){-INFINITY, 1};
    const bool has_sign = text_equals(name, "nlpd") || text_equals(name, "calibration_slope") ||
                          text_equals(name, "total_ratio");
    return (Band){has_sign ? -INFINITY : 0, INFINITY};
}
