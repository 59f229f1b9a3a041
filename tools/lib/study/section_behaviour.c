// The recommended model on the test rows: what it uses, where it errs, and what its intervals hold.
#include "base/memory.h"
#include "base/text.h"
#include "frame/predicted.h"
#include "study/files.h"
#include "study/sections.h"

#include "eval/proportion.h"
#include <math.h>

enum { MOST_COLUMNS_SHOWN = 10, MOST_CLASSES_SHOWN = 12 };

static Estimate row_estimate(const Table *table, const char *column, size_t row) {
    return (Estimate){number_at(table, column, row), number_at(table, "low", row),
                      number_at(table, "high", row)};
}

// Of rows, or of their weight.
static Shown shown_total(const Findings *findings, double total) {
    return findings->settings->weight ? shown(total) : shown_count((size_t)total);
}

static void write_importance(Document *document, const Findings *findings) {
    const Table *importance = findings->importance;
    const char *loss = loss_for(findings)->title;
    put_heading(document, 3, "What matters");
    if (!importance) {
        put_paragraph(document, "This could not be measured: %s.", findings->no_importance);
        return;
    }
    put_paragraph(document,
                  "A column's importance is the rise in %s when its values are shuffled among the "
                  "test rows. If the interval includes 0, the model may not need it. Columns that "
                  "stand in for each other share their importance.",
                  loss);
    if (findings->task.kind == PREDICTS_TWO_CLASSES)
        put_paragraph(document, "Log-loss is %s.", loss_for(findings)->meaning);
    put_table(document, "lr");
    put_cell(document, "column");
    put_cell(document, "rise in %s", loss);
    for (size_t i = 0; i < min_size(importance->rows, MOST_COLUMNS_SHOWN); i++) {
        put_cell(document, "%s", cell(importance->columns[0], i));
        put_estimate(document, row_estimate(importance, "importance", i));
    }
    put_figure(document, "plots/importance.png", "The importance of each column");
}

static void write_effects(Document *document, const Findings *findings) {
    if (findings->effects == 0)
        return;
    put_heading(document, 3, "How it matters");
    put_paragraph(
        document,
        "Each figure is the mean prediction when one column is set to a value and the rest stay "
        "as they are. It shows what the model does, and not what causes what.");
    for (size_t k = 1; k <= findings->effects; k++) {
        char *path = text_format("plots/effect-%zu.png", k);
        put_figure(document, path, "The effect of a column");
        FREE(path);
    }
}

static void write_residuals(Document *document) {
    put_paragraph(
        document,
        "A residual is the actual value less the predicted one. If their means, with their 95%% "
        "intervals, stray from 0, the model is biased in that range.");
    put_figure(document, "plots/predicted.png", "Actual against predicted values");
    put_figure(document, "plots/residuals.png", "Residuals against predicted values");
}

// Its table has a row for each pair of labels.
static void write_confusion(Document *document, const Findings *findings) {
    const Table *confusion = findings->confusion;
    size_t classes = 1;
    while (classes * classes < confusion->rows)
        classes++;
    if (classes > MOST_CLASSES_SHOWN) {
        put_paragraph(document, "How often each class is taken for another is in " CODE
                                "stages/confusion.tsv" CODE ".");
        return;
    }
    static const char RIGHT[MOST_CLASSES_SHOWN + 2] = "rrrrrrrrrrrrr";
    put_table(document, RIGHT + MOST_CLASSES_SHOWN - classes);
    put_cell(document, "actual ↓, predicted →");
    for (size_t c = 0; c < classes; c++)
        put_cell(document, "%s", cell(confusion->columns[1], c));
    for (size_t i = 0; i < confusion->rows; i++) {
        if (i % classes == 0)
            put_cell(document, "%s", cell(confusion->columns[0], i));
        put_cell(document, "%s", shown_total(findings, number_at(confusion, "n", i)).text);
    }
}

static void put_metric(Document *document, const Findings *findings, const char *metric,
                       const char *title, const char *meaning) {
    const Estimate e = estimate_of(findings->scores, metric);
    put_item(document, BOLD "%s" BOLD " %s (%s to %s): %s.", title, shown_within(e, e.value).text,
             shown_within(e, e.low).text, shown_within(e, e.high).text, meaning);
}

static void write_class_errors(Document *document, const Findings *findings) {
    write_confusion(document, findings);
    if (findings->task.kind == PREDICTS_TWO_CLASSES) {
        put_metric(document, findings, "precision", "Precision",
                   "of the rows that are called positive, the share that are");
        put_metric(document, findings, "recall", "Recall",
                   "of the positive rows, the share that are found");
        put_paragraph(
            document,
            "The ROC curve has the share of '%s' rows that are found, against the share of false "
            "alarms among the rest, for every threshold.",
            positive_label_of(findings));
        put_figure(document, "plots/roc.png", "The ROC curve");
    } else {
        put_metric(document, findings, "top2", "Top-2",
                   "how often the true class is one of the two likeliest");
    }
    put_paragraph(
        document,
        "Reliability sets the predicted probability against how often it came true, with 95%% "
        "intervals. Probabilities can be taken at face value where those reach the diagonal.");
    put_figure(document, "plots/reliability.png", "Reliability of the probabilities");
}

// Rows with the same prediction stay together, so the five parts need not be fifths.
static bool are_fifths(const Table *coverage) {
    enum { PARTS = 5 };
    static const double UNEVEN = 1.25;
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < coverage->rows; i++) {
        least = fmin(least, number_at(coverage, "n", i));
        most = fmax(most, number_at(coverage, "n", i));
    }
    return coverage->rows == PARTS && most <= UNEVEN * least + 1;
}

// The interval of a part's coverage takes its rows to be independent.
static void write_coverage_table(Document *document, const Findings *findings) {
    const Table *coverage = findings->coverage;
    const bool has_values = findings->task.kind == PREDICTS_VALUES;
    const bool judges = !findings->respected && !findings->no_verdict;
    put_table(document, judges ? "lrrrrl" : "lrrrr");
    put_cells(document, (const char *[]){are_fifths(coverage) ? "fifth" : "part",
                                         findings->settings->weight ? "weight" : "rows",
                                         has_values ? "mean prediction" : "mean probability",
                                         "coverage", has_values ? "mean width" : "mean set size",
                                         judges ? "verdict" : NULL, NULL});
    for (size_t i = 0; i < coverage->rows; i++) {
        const Estimate e = row_estimate(coverage, "coverage", i);
        const double level = findings->settings->level;
        put_cell(document, "%zu%s", i + 1,
                 i == 0                    ? " (lowest)"
                 : i + 1 == coverage->rows ? " (highest)"
                                           : "");
        put_cell(document, "%s", shown_total(findings, number_at(coverage, "n", i)).text);
        put_cell(document, "%s", shown(number_at(coverage, "predicted", i)).text);
        if (findings->respected)
            put_cell(document, "%.2f", e.value);
        else
            put_cell(document, "%.2f (%.2f to %.2f)", e.value, e.low, e.high);
        put_cell(document, "%s", shown(number_at(coverage, "size", i)).text);
        if (judges)
            put_cell(document, "%s",
                     e.high < level  ? BOLD "too low" BOLD
                     : e.low > level ? "above the aim"
                                     : "within chance of the aim");
    }
}

// Resampling gives no width where every row is covered, or none. The binomial interval does, but
// only for rows that are independent and count alike.
static char *coverage_in_words(const Findings *findings) {
    const Estimate e = estimate_of(findings->scores, "coverage");
    if (e.low < e.high)
        return text_format("%.2f (%.2f to %.2f)", e.value, e.low, e.high);
    if (findings->respected || findings->settings->weight)
        return text_format("%.2f", e.value);
    const Band band = wilson_interval(e.value, (double)findings->test_rows);
    return text_format("%.2f (%.2f to %.2f)", e.value, band.low, band.high);
}

static void write_coverage(Document *document, const Findings *findings) {
    enum { FEWEST_TO_PART = 25 }; // test rows
    const bool has_values = findings->task.kind == PREDICTS_VALUES;
    put_heading(document, 3, "Coverage");
    if (findings->no_intervals) {
        put_paragraph(document, "The model gives no intervals or sets: %s.",
                      findings->no_intervals);
        return;
    }
    char *coverage = coverage_in_words(findings);
    put_paragraph(document,
                  "Coverage is the share of %s whose %s holds the truth. The aim is %g, and on "
                  "the test rows it is %s. That aim is for all rows together, "
                  "and is approximate, as it was set by cross-validation.%s",
                  findings->settings->weight ? "the weight in rows" : "rows",
                  has_values ? "interval" : "set of classes", findings->settings->level, coverage,
                  has_values ? "" : " A set is empty where no class is likely enough.");
    FREE(coverage);
    if (findings->coverage->rows < 2 || findings->test_rows < FEWEST_TO_PART)
        return;
    const char *order = has_values                                    ? "prediction"
                        : findings->task.kind == PREDICTS_TWO_CLASSES ? "probability"
                                                                      : "highest probability";
    if (are_fifths(findings->coverage))
        put_paragraph(document, "Here is each fifth of the rows%s, by their %s.",
                      findings->settings->weight ? "' weight" : "", order);
    else
        put_paragraph(document,
                      "Here are the rows in %zu parts, by their %s. The parts differ in size, as "
                      "rows that tie stay together.",
                      findings->coverage->rows, order);
    write_coverage_table(document, findings);
}

void write_behaviour(Document *document, const Findings *findings) {
    put_heading(document, 2, "The recommended model on the test rows");
    if (findings->no_figures)
        put_paragraph(document, "Figures are missing: %s.", findings->no_figures);
    write_importance(document, findings);
    write_effects(document, findings);
    put_heading(document, 3, "Its errors");
    if (findings->task.kind == PREDICTS_VALUES)
        write_residuals(document);
    else
        write_class_errors(document, findings);
    write_coverage(document, findings);
}
