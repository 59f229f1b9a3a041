// The recommended model on the test rows: what it uses, and where it errs.
#include "base/memory.h"
#include "study/report/report.h"

#include <math.h>

enum { MOST_COLUMNS_SHOWN = 10, MOST_CLASSES_SHOWN = 12 };

const char *shown_total(const Study *study, const Table *table, size_t row) {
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
    write_coverage(document, study);
}
