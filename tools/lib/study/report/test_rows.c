// Which new rows the report's figures are for, and what the checks measured of time and groups.
#include "base/memory.h"
#include "frame/rows.h"
#include "study/checks/dependence.h"
#include "study/report/report.h"
#include "table/cells.h"

#include <math.h>

const char *describe_test_rows(const Study *study) {
    const SplitKey *key = study->key;
    if (!key || !split_respects(study->split, key))
        return study->keeps_sets ? "the rows that the table marks as test" : "rows drawn at random";
    return phrase("%s by %s", key->is_time ? "the latest rows" : "whole groups", key->name);
}

static const char *describe_new_rows(const SplitKey *key) {
    return phrase("%s %s", key->is_time ? "later rows by" : "rows with a new", key->name);
}

const char *ignored_key_warning(const Study *study) {
    const SplitKey *key = key_to_respect(&study->keys);
    if (!key || study->key || !key->matters)
        return NULL;
    return phrase("the figures will not hold for %s: there a quick model's error is %.1f times as "
                  "great",
                  describe_new_rows(key), key->blocked_error / key->random_error);
}

static void write_test_period(Document *document, const Study *study) {
    const SplitKey *key = study->key;
    size_t count = 0, *rows = labeled_rows(study->split, SET_TEST, &count);
    count = keep_present(key->column, rows, count);
    size_t first = rows[0], last = rows[0];
    for (const size_t *i = rows; i < rows + count; i++) {
        first = key->code[*i] < key->code[first] ? *i : first;
        last = key->code[*i] > key->code[last] ? *i : last;
    }
    FREE(rows);
    put_paragraph(document,
                  "The figures are for " BOLD "later rows" BOLD ". The test rows are the latest by "
                  "%s, from %s to %s, and were predicted from the rows before them. So the figures "
                  "hold for about as far past the end of the table, if nothing new happens. Errors "
                  "may grow further on.",
                  key->name, cell(key->column, first), cell(key->column, last));
}

static void write_split(Document *document, const Study *study) {
    const SplitKey *key = study->key;
    if (study->keeps_sets)
        put_paragraph(document,
                      "The table's own " CODE ".set" CODE "%s was kept, so the figures are for new "
                      "rows that stand to the train rows as its test rows do.",
                      study->keeps_folds ? ", with its " CODE ".fold" CODE "," : "");
    if (key && !split_respects(study->split, key))
        put_paragraph(document, "Those test rows take no heed of %s, though the folds do.",
                      key->name);
    else if (key && key->is_time)
        write_test_period(document, study);
    else if (key)
        put_paragraph(document,
                      "The figures are for " BOLD "new groups" BOLD ": rows whose %s is not in the "
                      "table. All rows with the same %s were held out together.",
                      key->name, key->name);
    else if (!study->keeps_sets)
        put_paragraph(document,
                      "The test rows were drawn at random, so the figures are for new rows from "
                      "the same source and period as the table's.");
}

const char *describe_shift(const Study *study) {
    const Words *columns = &study->shift.columns;
    return columns->count > 0 ? phrase("in %s", comma_list(columns))
                              : "in their columns taken together";
}

static void write_shift(Document *document, const Study *study) {
    if (study->shift.is_clear)
        put_paragraph(
            document,
            BOLD "The test rows differ from the train rows" BOLD " %s, by a kernel "
                 "two-sample test (p = %.2g). The size of the change is %.2g, where a shift of "
                 "one sd in a column is 0.42. The figures include what that change costs, and "
                 "intervals that were set on the train rows may cover less than they should.",
            describe_shift(study), study->shift.p, study->shift.size);
    else if (!isnan(study->shift.p))
        put_paragraph(document,
                      "A kernel two-sample test found no clear change in the features from the "
                      "train rows to the test rows (p = %.2g).",
                      study->shift.p);
    else if (study->shift.error)
        put_paragraph(document,
                      "The test rows could not be compared with the train rows, once any column "
                      "that they were split by was left out. The test's own words were: %s.",
                      study->shift.error);
}

static const char *outcome_of(const Study *study, const SplitKey *key) {
    if (key == study->key)
        return BOLD "respected" BOLD;
    if (key->is_category)
        return "taken for a category";
    return key->matters ? "clearly worse there, but not respected" : "random rows will do";
}

static void write_measurements(Document *document, const Study *study) {
    size_t count = 0;
    for (const SplitKey *key = study->keys.at; key < study->keys.at + study->keys.count; key++) {
        if (isnan(key->random_error) || (!key->is_evident && !key->matters))
            continue;
        if (count++ == 0) {
            put_paragraph(document,
                          "Rows that are close in time, or from one group, can give each other "
                          "away. To measure that, a quick model was tested both ways. Its %s only "
                          "compares the two, and is not that of the recommended model.",
                          is_regression(study) ? importance_metric(study)->title
                                               : "RMSE, of its probabilities,");
            put_table(document, "llrrl");
            put_cells(document, "column", "tested on", "error there", "error on random rows",
                      "outcome", NULL);
        }
        put_cells(document, key->name, key->is_time ? "later rows" : "new groups",
                  shown(key->blocked_error), shown(key->random_error), outcome_of(study, key),
                  NULL);
    }
}

static void write_alternatives(Document *document, const Study *study) {
    const SplitKey *chosen = study->key, *keys = study->keys.at, *end = keys + study->keys.count;
    const char *warning = ignored_key_warning(study);
    if (warning)
        put_paragraph(document, BOLD "Beware:" BOLD " %s.", warning);
    for (const SplitKey *key = keys; key < end; key++)
        if (key->matters && key->is_category)
            put_paragraph(document,
                          "New rows are taken to have the same values of %s as the table. If they "
                          "will bring new ones, as new people would, run the study again with " CODE
                          "--group" CODE " and that column.",
                          key->name);
    if (!chosen || study->is_key_given)
        return;
    for (const SplitKey *key = keys; key < end; key++)
        if (key->matters && !key->is_category && key->column != chosen->column &&
            key->is_time != chosen->is_time)
            put_paragraph(document,
                          "Only one column can be respected, so the figures may not hold for %s. "
                          "For those, name that column with " CODE "%s" CODE ".",
                          describe_new_rows(key), key->is_time ? "--by-time" : "--group");
    put_paragraph(document,
                  "If new rows will come from %s, run the study again with " CODE "--random" CODE
                  ".",
                  chosen->is_time ? "within the table's own period" : "the table's own groups");
}

void write_test_rows(Document *document, const Study *study) {
    put_heading(document, 3, "Which rows the figures are for");
    write_split(document, study);
    write_shift(document, study);
    write_measurements(document, study);
    write_alternatives(document, study);
}
