#include "stage/conformal/sets.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/labels.h"
#include "frame/prediction_columns.h"
#include "numeric/array.h"

// A row of probabilities for each listed row.
static double *probabilities(const Conformal *conformal, const Table *table, const HeldOut *of) {
    if (conformal->measure == BY_CLASS_PROB)
        return require_class_probabilities(table, of->source == OUT_OF_FOLD ? "cv_prob=" : "prob=",
                                           &conformal->names, of->rows, of->count);
    double *one = conformal->measure == BY_PROB
                      ? read_probabilities(needed_column(table, ".prob", CALIBRATE_FIRST), of->rows,
                                           of->count)
                      : held_out_predictions(table, of, "every row needs a score");
    double *both = NEW(double, 2 * of->count);
    for (size_t k = 0; k < of->count; k++) {
        both[2 * k + 1] =
            conformal->measure == BY_PROB ? one[k] : platt_probability(&conformal->sigmoid, one[k]);
        both[2 * k] = 1 - both[2 * k + 1];
    }
    FREE(one);
    return both;
}

// A class that the learner never saw has the probability 0.
static ClassScores class_scores(const Conformal *conformal, const Table *table, const HeldOut *held,
                                const size_t *class_of_row) {
    double *prob = probabilities(conformal, table, held), *scores = filled(held->count, 1);
    for (size_t k = 0; k < held->count; k++)
        if (class_of_row[held->rows[k]] != ABSENT)
            scores[k] -= prob[k * conformal->names.classes + class_of_row[held->rows[k]]];
    FREE(prob);
    return (ClassScores){scores, gather_counts(class_of_row, held->rows, held->count)};
}

// Out of fold, the sigmoid is the one that platt fits. On calib rows nothing may be fitted, or the
// guarantee would not be exact.
static Platt sigmoid_for(const Table *table, const HeldOut *held, const size_t *class_of_row) {
    Platt sigmoid = {.a = -1};
    if (held->source != OUT_OF_FOLD)
        return sigmoid;
    Data data = {.n = held->count,
                 .x = held_out_predictions(table, held, "a fitted row needs a score"),
                 .y = signs_of_rows(class_of_row, held->rows, held->count),
                 .weight = COPY(double, held->weight, held->count)};
    Platt fitted;
    if (!platt_fit(&data, &fitted).failed)
        sigmoid = fitted;
    data_free(&data);
    return sigmoid;
}

ClassScores two_class_scores(Conformal *conformal, const Table *table, const HeldOut *held) {
    const Classes classes = fitted_classes(table);
    require_two_classes(table, &classes);
    conformal->names = (Names){.classes = 2, .labels = classes.names};
    const bool has_prob = held->source == ON_CALIB_ROWS && table_find(table, ".prob") &&
                          !held->are_in_sample_for_prob;
    conformal->measure = has_prob ? BY_PROB : BY_SIGMOID;
    conformal->sigmoid = sigmoid_for(table, held, classes.actual);
    const ClassScores scores = class_scores(conformal, table, held, classes.actual);
    FREE(classes.actual);
    return scores;
}

ClassScores many_class_scores(Conformal *conformal, const Table *table, const HeldOut *held) {
    if (held->are_in_sample_for_prob)
        fail_with(LEAVE_ROWS_FOR_BOTH,
                  "platt was fitted on every calib row, as they are too few to share");
    conformal->measure = BY_CLASS_PROB;
    conformal->names = labels_in_roles(table, "prob=");
    if (conformal->names.classes < 2)
        fail_with(CALIBRATE_FIRST, "the table has no '.prob=LABEL' for each class");
    size_t *class_of_row = class_numbers(table, &conformal->names, held->rows, held->count);
    const ClassScores scores = class_scores(conformal, table, held, class_of_row);
    FREE(class_of_row);
    return scores;
}

// The likeliest class is in a set that would otherwise be empty.
void put_sets(const Conformal *conformal, const size_t *stratum_of_row, Table *table) {
    const size_t n = table->rows, classes = conformal->names.classes;
    double *prob = probabilities(conformal, table, &(HeldOut){.source = IN_SAMPLE, .count = n});
    bool *is_in = NEW(bool, n *classes);
    for (size_t i = 0; i < n; i++) {
        bool has_class = false;
        for (size_t c = 0; c < classes; c++) {
            const Stratum *own =
                conformal->stratum + (is_by_class(conformal) ? c + 1 : stratum_of_row[i]);
            is_in[i * classes + c] = 1 - prob[i * classes + c] <= own->quantile;
            has_class |= is_in[i * classes + c];
        }
        if (!has_class)
            is_in[i * classes + argmax(prob + i * classes, classes)] = true;
    }
    for (size_t c = 0; c < classes; c++) {
        const char **cells = NEW(const char *, n);
        for (size_t i = 0; i < n; i++)
            cells[i] = is_in[i * classes + c] ? "1" : "0";
        char *name = text_format(".in=%s", conformal->names.labels[c]);
        table_adopt_texts(table, name, cells);
        FREE(name);
    }
    FREE(is_in);
    FREE(prob);
}
