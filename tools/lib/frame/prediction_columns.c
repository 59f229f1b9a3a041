#include "frame/prediction_columns.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "numeric/array.h"
#include "table/cells.h"
#include "table/levels.h"

static const double SUM_TOLERANCE = 0.05; // of a row of probabilities, from 1

// Writes a copy of `values`, or drops the column if there are none. Class numbers become labels.
static void put_column(Table *table, const char *learner, const char *role, const double *values,
                       const Names *classes) {
    char *name = prediction_name(learner, role);
    if (!values) {
        table_drop(table, name);
    } else if (classes) {
        table_put_labels(table, name, classes->labels, classes->classes, values);
    } else {
        table_adopt_numbers(table, name, COPY(double, values, table->rows));
    }
    FREE(name);
}

static void put_class_columns(Table *table, const char *learner, const char *start,
                              const double *prob, const Names *names) {
    drop_roles(table, learner, start);
    for (size_t c = 0; prob && c < names->classes; c++) {
        char *role = text_format("%s%s", start, names->labels[c]);
        char *name = prediction_name(learner, role);
        table_adopt_numbers(table, name, column_of(prob, table->rows, names->classes, c));
        FREE(name);
        FREE(role);
    }
}

static void put_terms(Table *table, const char *learner, const Prediction *prediction) {
    drop_roles(table, learner, "term=");
    for (size_t t = 0; t < prediction->term_count; t++) {
        char *role = text_format("term=%zu", t + 1);
        put_column(table, learner, role, prediction->terms + t * table->rows, NULL);
        FREE(role);
    }
}

// A user's column such as credit.class looks like a learner's once it has been set aside.
static void check_name_is_free(const Table *table, const char *learner) {
    if (!learner || prediction_column(table, learner, "pred"))
        return;
    for (size_t c = 0; c < table->width; c++)
        if (role_after(table->columns[c], learner, ""))
            fail_with(RENAME_THE_LEARNER, "a learner called '%s' would replace column '%.200s'",
                      learner, table->columns[c]->name);
}

Status put_prediction(Table *table, const char *learner, const Prediction *prediction,
                      const Prediction *held_out, const Names *names) {
    check_name_is_free(table, learner);
    for (size_t i = 0; i < table->rows; i++)
        if (!isfinite(prediction->pred[i]) || (prediction->sd && !isfinite(prediction->sd[i])))
            return failure(STANDARDIZE_FIRST, "line %zu: the prediction overflows",
                           table->lines[i]);
    if (!learner) {
        drop_decisions(table);
        drop_reasons(table);
    }
    drop_roles(table, learner, "cv_");
    drop_roles(table, learner, FIT_TASK);
    drop_roles(table, learner, CALIB_HALF);
    drop_roles(table, learner, "mean");
    put_column(table, learner, "pred", prediction->pred, NULL);
    put_column(table, learner, "cv", prediction_values(held_out), held_out->label ? names : NULL);
    put_column(table, learner, "sd", prediction->sd, NULL);
    put_column(table, learner, "prob", prediction->prob, NULL);
    put_column(table, learner, "class", prediction->label, names);
    put_class_columns(table, learner, "prob=", prediction->class_prob, names);
    put_class_columns(table, learner, "score=", prediction->class_score, names);
    put_column(table, learner, "cv_sd", held_out->sd, NULL);
    put_column(table, learner, "cv_prob", learner ? held_out->prob : NULL, NULL);
    put_class_columns(table, learner, "cv_prob=", held_out->class_prob, names);
    put_class_columns(table, learner, "cv_score=", held_out->class_score, names);
    put_terms(table, learner, prediction);
    put_column(table, learner, "median", prediction->median, NULL);
    put_column(table, learner, "cv_median", held_out->median, NULL);
    return SUCCESS;
}

double *read_sds(const Column *column, const size_t *rows, size_t count) {
    return column_amounts(column, rows, count, "a predicted row needs one", "is a negative sd");
}

double *read_probabilities(const Column *column, const size_t *rows, size_t count) {
    return column_probabilities(column, rows, count, "a predicted row needs one");
}

// The columns in the order of the result, with NULL for a label that has none.
static Column **class_columns(const Table *table, const char *learner, const char *start,
                              char *const *labels, size_t classes, ClassProbabilities *shape) {
    Column **columns = NEW(Column *, classes + table->width);
    shape->width = classes;
    for (size_t c = 0; c < table->width; c++) {
        const char *label = role_after(table->columns[c], learner, start);
        if (!label)
            continue;
        const size_t k = find_label(label, labels, classes);
        columns[k < classes ? k : shape->width++] = table->columns[c];
        shape->columns++;
    }
    return columns;
}

typedef double *ColumnReader(const Column *column, const size_t *rows, size_t count);

// A row of `width` numbers for each listed row, with 0 where a column is NULL.
static double *read_side_by_side(ColumnReader *read, Column *const *columns, size_t width,
                                 const size_t *rows, size_t count) {
    double *all = NEW(double, count *width);
    for (size_t c = 0; c < width; c++) {
        double *values = columns[c] ? read(columns[c], rows, count) : NULL;
        for (size_t k = 0; values && k < count; k++)
            all[k * width + c] = values[k];
        FREE(values);
    }
    return all;
}

ClassProbabilities read_class_probabilities(const Table *table, const char *learner,
                                            const char *start, char *const *labels, size_t classes,
                                            const size_t *rows, size_t count) {
    ClassProbabilities found = {0};
    Column **columns = class_columns(table, learner, start, labels, classes, &found);
    if (found.columns > 0)
        found.prob = read_side_by_side(read_probabilities, columns, found.width, rows, count);
    FREE(columns);
    for (size_t k = 0; found.prob && k < count; k++) {
        const double total = sum(found.prob + k * found.width, found.width);
        if (fabs(total - 1) > SUM_TOLERANCE)
            fail("line %zu: the columns '%sLABEL' add up to %.3g, not 1; keep all of them, or none",
                 table->lines[listed_row(rows, k)], prediction_name(learner, start), total);
    }
    return found;
}

Names labels_in_roles(const Table *table, const char *start) {
    Names names = {.labels = NEW(char *, table->width)};
    for (size_t c = 0; c < table->width; c++) {
        const char *label = role_after(table->columns[c], NULL, start);
        if (label)
            names.labels[names.classes++] = text_copy(label);
    }
    levels_check_labels(&(Levels){.count = names.classes, .names = names.labels});
    return names;
}

static Column **require_class_columns(const Table *table, const char *start, const Names *names) {
    ClassProbabilities shape = {0};
    Column **columns = class_columns(table, NULL, start, names->labels, names->classes, &shape);
    for (size_t c = 0; c < names->classes; c++)
        if (!columns[c])
            fail_with(LOAD_THE_SAME_MEMBERS, "the table has no column '.%s%.80s'", start,
                      names->labels[c]);
    if (shape.width > names->classes)
        fail_with(LOAD_THE_SAME_MEMBERS, "column '%.200s' is for a class that the model lacks",
                  columns[names->classes]->name);
    return columns;
}

double *require_class_probabilities(const Table *table, const char *start, const Names *names,
                                    const size_t *rows, size_t count) {
    FREE(require_class_columns(table, start, names));
    return read_class_probabilities(table, NULL, start, names->labels, names->classes, rows, count)
        .prob;
}

static double *read_scores(const Column *column, const size_t *rows, size_t count) {
    return column_numbers(column, rows, count, "every class needs a score");
}

double *require_class_scores(const Table *table, const char *start, const Names *names,
                             const size_t *rows, size_t count) {
    Column **columns = require_class_columns(table, start, names);
    double *scores = read_side_by_side(read_scores, columns, names->classes, rows, count);
    FREE(columns);
    return scores;
}
