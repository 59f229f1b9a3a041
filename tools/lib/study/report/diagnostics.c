// The recommended model on the test rows: what it uses, where it errs, and what its intervals hold.
#include "base/memory.h"
#include "eval/proportion.h"
#include "study/report/report.h"

#include <math.h>

enum { MOST_COLUMNS_SHOWN = 10, MOST_CLASSES_SHOWN = 12, FEWEST_ROWS_TO_BIN = 25 };

// The column n counts rows, or else their weight.
static const char *shown_total(const Study *study, const Table *table, size_t row) {
    const double total = number_at(table, "n", row);
    return study->settings->weight ? shown(total) : shown_count((size_t)total);
}

static void write_importance(Document *document, const Study *study) {
    const Table *importance = study->importance;
    const Metric *loss = importance_metric(study);
    put_heading(document, 3, "What matters");
    if (!importance) {
        put_paragraph(document, "This could not be measured: %s.", study->no_importance);
        return;
    }
    put_paragraph(document,
                  "A column's importance is the rise in %s when its values are shuffled among the "
                  "test rows. If the interval includes 0, the model may not need it. Columns that "
                  "stand in for each other share their importance.",
                  loss->title);
    if (has_two_classes(study))
        put_paragraph(document, "Log-loss is %s.", loss->meaning);
    put_table(document, "lr");
    put_cells(document, "column", phrase("rise in %s", loss->title), NULL);
    for (size_t i = 0; i < min_size(importance->rows, MOST_COLUMNS_SHOWN); i++)
        put_cells(document, cell(importance->columns[0], i),
                  shown_estimate(estimate_at(importance, "importance", i)), NULL);
    put_figure(document, "plots/importance.png", "The importance of each column");
}

static void write_effects(Document *document, const Study *study) {
    put_heading(document, 3, "How it matters");
    put_paragraph(document,
                  "Each figure is the mean prediction when one column is set to a value and the "
                  "rest stay as they are. It shows what the model does, and not what causes what.");
    for (size_t k = 1; k <= study->effects; k++)
        put_figure(document, phrase("plots/effect-%zu.png", k), "The effect of a column");
}

static void write_residuals(Document *document) {
    put_paragraph(document,
                  "A residual is the actual value less the predicted one. If their means, with "
                  "their 95%% intervals, stray from 0, the model is biased in that range.");
    put_figure(document, "plots/predicted.png", "Actual against predicted values");
    put_figure(document, "plots/residuals.png", "Residuals against predicted values");
}

// score wrote a row for each pair of an actual and a predicted class.
static void write_confusion(Document *document, const Study *study) {
    static const char RIGHT[MOST_CLASSES_SHOWN + 2] = "rrrrrrrrrrrrr";
    const Table *confusion = study->confusion;
    const size_t classes = (size_t)lround(sqrt((double)confusion->rows));
    if (classes > MOST_CLASSES_SHOWN) {
        put_paragraph(document, "How often each class is taken for another is in " CODE
                                "stages/confusion.tsv" CODE ".");
        return;
    }
    put_table(document, RIGHT + MOST_CLASSES_SHOWN - classes);
    put_cells(document, "actual ↓, predicted →", NULL);
    for (size_t c = 0; c < classes; c++)
        put_cells(document, cell(confusion->columns[1], c), NULL);
    for (size_t first = 0; first < confusion->rows; first += classes) {
        put_cells(document, cell(confusion->columns[0], first), NULL);
        for (size_t c = 0; c < classes; c++)
            put_cells(document, shown_total(study, confusion, first + c), NULL);
    }
}

static void put_metric(Document *document, const Study *study, const char *metric,
                       const char *title, const char *meaning) {
    put_item(document, BOLD "%s" BOLD " %s: %s.", title,
             shown_estimate(estimate_of(study->scores, metric)), meaning);
}

static void write_class_errors(Document *document, const Study *study) {
    write_confusion(document, study);
    if (has_two_classes(study)) {
        put_metric(document, study, "precision", "Precision",
                   "of the rows that are called positive, the share that are");
        put_metric(document, study, "recall", "Recall",
                   "of the positive rows, the share that are found");
        put_paragraph(document,
                      "The ROC curve has the share of '%s' rows that are found, against the share "
                      "of false alarms among the rest, for every threshold.",
                      positive_class(study));
        put_figure(document, "plots/roc.png", "The ROC curve");
    } else {
        put_metric(document, study, "top2", "Top-2",
                   "how often the true class is one of the two likeliest");
    }
    put_paragraph(
        document,
        "Reliability sets the predicted probability against how often it came true, with 95%% "
        "intervals. Probabilities can be taken at face value where those reach the diagonal.");
    put_figure(document, "plots/reliability.png", "Reliability of the probabilities");
}

// Rows with the same prediction stay together, so the five bins need not be fifths.
static bool are_fifths(const Table *coverage) {
    static const double MOST_UNEVEN = 1.25;
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < coverage->rows; i++) {
        least = fmin(least, number_at(coverage, "n", i));
        most = fmax(most, number_at(coverage, "n", i));
    }
    return coverage->rows == 5 && most <= MOST_UNEVEN * least + 1;
}

static const char *shown_share(Estimate e, bool has_interval) {
    return has_interval ? phrase("%.2f (%.2f to %.2f)", e.value, e.low, e.high)
                        : phrase("%.2f", e.value);
}

// A bin's interval takes its rows to be independent, so with time or groups none is shown.
static void write_coverage_bins(Document *document, const Study *study) {
    const Table *coverage = study->coverage;
    const bool has_verdicts = !study->key && !study->no_verdict;
    put_table(document, has_verdicts ? "lrrrrl" : "lrrrr");
    put_cells(document, are_fifths(coverage) ? "fifth" : "part",
              study->settings->weight ? "weight" : "rows",
              is_regression(study) ? "mean prediction" : "mean probability", "coverage",
              is_regression(study) ? "mean width" : "mean set size",
              has_verdicts ? "verdict" : NULL, NULL);
    for (size_t i = 0; i < coverage->rows; i++) {
        const Estimate e = estimate_at(coverage, "coverage", i);
        const char *end = i == 0 ? " (lowest)" : i + 1 == coverage->rows ? " (highest)" : "";
        const char *verdict = e.high < study->settings->level  ? BOLD "too low" BOLD
                              : e.low > study->settings->level ? "above the aim"
                                                               : "within chance of the aim";
        put_cells(document, phrase("%zu%s", i + 1, end), shown_total(study, coverage, i),
                  shown(number_at(coverage, "predicted", i)), shown_share(e, !study->key),
                  shown(number_at(coverage, "size", i)), has_verdicts ? verdict : NULL, NULL);
    }
}

// The bootstrap gives no width if every row is covered, or none. Wilson's interval does, but holds
// only for independent rows of equal weight.
static const char *shown_coverage(const Study *study) {
    const Estimate e = estimate_of(study->scores, "coverage");
    if (e.low < e.high || study->key || study->settings->weight)
        return shown_share(e, e.low < e.high);
    const Band band = wilson_interval(e.value, (double)study->test_rows);
    return shown_share((Estimate){.value = e.value, .low = band.low, .high = band.high}, true);
}

static void write_coverage(Document *document, const Study *study) {
    put_paragraph(document,
                  "Coverage is the share of %s whose %s holds the truth. The aim is %g, and on "
                  "the test rows it is %s. That aim is for all rows together, and is approximate, "
                  "as it was set by cross-validation.%s",
                  study->settings->weight ? "the weight in rows" : "rows",
                  is_regression(study) ? "interval" : "set of classes", study->settings->level,
                  shown_coverage(study),
                  is_regression(study) ? "" : " A set is empty where no class is likely enough.");
    if (study->coverage->rows < 2 || study->test_rows < FEWEST_ROWS_TO_BIN)
        return;
    const char *order = is_regression(study)     ? "prediction"
                        : has_two_classes(study) ? "probability"
                                                 : "highest probability";
    if (are_fifths(study->coverage))
        put_paragraph(document, "Here is each fifth of the rows%s, by their %s.",
                      study->settings->weight ? "' weight" : "", order);
    else
        put_paragraph(document,
                      "Here are the rows in %zu parts, by their %s. The parts differ in size, as "
                      "rows that tie stay together.",
                      study->coverage->rows, order);
    write_coverage_bins(document, study);
}

void write_diagnostics(Document *document, const Study *study) {
    put_heading(document, 2, "The recommended model on the test rows");
    if (study->no_figures)
        put_paragraph(document, "Figures are missing: %s.", study->no_figures);
    write_importance(document, study);
    if (study->effects > 0)
        write_effects(document, study);
    put_heading(document, 3, "Its errors");
    if (is_regression(study))
        write_residuals(document);
    else
        write_class_errors(document, study);
    put_heading(document, 3, "Coverage");
    if (study->no_intervals)
        put_paragraph(document, "The model gives no intervals or sets: %s.", study->no_intervals);
    else
        write_coverage(document, study);
}
