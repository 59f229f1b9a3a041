#include "eval/detection.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <float.h>

enum { MOST_STEPS = 100 };

Detection detection_of(const Scored *s) {
    double tp = 0, predicted = 0, positives = 0;
    for (size_t i = 0; i < s->n; i++) {
        const double w = weight_at(s->weight, i);
        tp += w * predicted_class(s, i) * actual_class(s, i);
        predicted += w * predicted_class(s, i);
        positives += w * actual_class(s, i);
    }
    return (Detection){tp / predicted, tp / positives, 2 * tp / (predicted + positives)};
}

double average_precision(const Scored *s, const Curve *roc) {
    const double positives = positive_count(s), negatives = negative_count(s);
    double area = 0;
    for (size_t k = 1; k < roc->rows; k++) {
        const double *now = roc->values + k * roc->columns, *before = now - roc->columns;
        const double tp = now[ROC_TPR] * positives,
                     fp = negatives > 0 ? now[ROC_FPR] * negatives : 0;
        area += (now[ROC_TPR] - before[ROC_TPR]) * tp / (tp + fp);
    }
    return area;
}

static bool do_classes_overlap(const double *x, const double *y, size_t n) {
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < n; i++) {
        low[y[i] > 0] = fmin(low[y[i] > 0], x[i]);
        high[y[i] > 0] = fmax(high[y[i] > 0], x[i]);
    }
    return high[0] > low[1] && high[1] > low[0];
}

// The loss of the line a + b·x, and Newton's step from there.
typedef struct {
    double a, b, loss, step_a, step_b;
} Line;

static Line line_at(double a, double b, const double *x, const Scored *s) {
    const double *y = s->y;
    double loss = 0, g[2] = {0}, h[3] = {0};
    for (size_t i = 0; i < s->n; i++) {
        const double copies = weight_at(s->weight, i);
        const double margin = y[i] * (a + b * x[i]), e = exp(-fabs(margin));
        const double miss = (margin > 0 ? e : 1) / (1 + e), w = copies * miss * (1 - miss);
        loss += copies * (log(1 + e) - (margin > 0 ? 0 : margin));
        g[0] += copies * y[i] * miss;
        g[1] += copies * y[i] * miss * x[i];
        h[0] += w;
        h[1] += w * x[i];
        h[2] += w * x[i] * x[i];
    }
    const double determinant = h[0] * h[2] - square(h[1]);
    return (Line){a, b, loss, (h[2] * g[0] - h[1] * g[1]) / determinant,
                  (h[0] * g[1] - h[1] * g[0]) / determinant};
}

// Two parameters are not worth the Glm, for which score would have to load BLAS.
static double fitted_slope(const double *x, const Scored *s) {
    Line best = line_at(0, 1, x, s);
    if (best.loss > total_weight(s->weight, s->n) * M_LN2) // that of no slope at all
        best = line_at(0, 0, x, s);
    double length = 1;
    for (size_t step = 0; step < MOST_STEPS; step++) {
        if (fabs(best.step_a) + fabs(best.step_b) < 1e-5 * (1 + fabs(best.b)))
            return best.b + best.step_b;
        const Line next =
            line_at(best.a + length * best.step_a, best.b + length * best.step_b, x, s);
        length = next.loss <= best.loss ? 1 : length / 2;
        best = next.loss <= best.loss ? next : best;
    }
    return NAN;
}

double calibration_slope(const Scored *s) {
    double *x = NEW(double, s->n);
    for (size_t i = 0; i < s->n; i++)
        x[i] = log(fmax(s->prob[i], DBL_EPSILON) / fmax(1 - s->prob[i], DBL_EPSILON));
    const double slope = do_classes_overlap(x, s->y, s->n) ? fitted_slope(x, s) : NAN;
    FREE(x);
    return slope;
}
