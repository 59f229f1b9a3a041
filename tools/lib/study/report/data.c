// What the table holds, and how it was prepared.
#include "base/memory.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "prep/ids.h"
#include "study/report/report.h"
#include "table/cells.h"

#include <ctype.h>

static void put_list(Document *document, const char *lead, const Words *words) {
    if (words->count > 0)
        put_item(document, "%s: %s.", lead, comma_list(words));
}

// A tool's message becomes a sentence.
static void put_warning(Document *document, const char *warning) {
    put_item(document, "%c%s.", *warning & 0x80 ? *warning : toupper(*warning), warning + 1);
}

static size_t count_missing(const Table *table, const Column *column) {
    const ValueCounts cells = count_values(column, NULL, table->rows);
    return table->rows - cells.numbers - cells.texts;
}

static void write_target_summary(Document *document, const Study *study) {
    const TargetSummary y = summarize_target(study->split);
    put_paragraph(document,
                  "In the train rows, %s runs from %s to %s, with a median of %s and a mean of %s. "
                  "Its skew is %s, where 0 is symmetric and over 1 is a long upper tail.",
                  study->settings->target, shown(y.min), shown(y.max), shown(y.median),
                  shown(y.mean), shown_to(y.skew, 1));
}

static void write_classes(Document *document, const Study *study) {
    Levels classes = column_levels(target_column(study->source), NULL, study->source->rows);
    double *counts = level_counts(&classes, study->source->rows);
    put_table(document, "lrr");
    put_cells(document, study->settings->target, "rows", "share", NULL);
    for (size_t c = 0; c < classes.count; c++) {
        const char *name = classes.names[c];
        const bool is_positive =
            has_two_classes(study) && labels_match(name, positive_class(study));
        put_cells(document, is_positive ? phrase("%s (positive)", name) : name,
                  shown_count((size_t)counts[c]),
                  phrase("%.1f%%", 100 * counts[c] / sum(counts, classes.count)), NULL);
    }
    FREE(counts);
    levels_free(&classes);
}

static const char *reason_for_loss(const Study *study) {
    const TargetSummary y = summarize_target(study->split);
    if (study->settings->loss != FIT_AUTO)
        return "as was asked";
    const bool is_poisson = study->loss == FIT_POISSON;
    if (asks_for_log_link(study->settings))
        return phrase("as %s is for counts or amounts, and %s looks like %s",
                      study->settings->exposure ? "an exposure" : "the task",
                      study->settings->target, is_poisson ? "a count" : "an amount");
    return phrase(
        "as %s looks like %s, skewed, and 0 in %.0f%% of the train rows", study->settings->target,
        is_poisson ? "a count: it is whole" : "an amount: it is never negative", 100 * y.zeros);
}

static void write_loss(Document *document, const Study *study) {
    const StudySettings *settings = study->settings;
    if (!has_log_link(study)) {
        put_item(document, "The loss is the squared error, %s.",
                 settings->loss != FIT_AUTO ? "as was asked"
                 : is_transformed(study)
                     ? "on that scale"
                     : "as for any target but a count or an amount that is skewed and often 0");
        return;
    }
    const bool is_poisson = study->loss == FIT_POISSON;
    put_item(document,
             "The models were fitted by the " BOLD "%s loss" BOLD
             "%s, %s. That loss predicts the mean, which stays above 0, and expects more noise "
             "where the mean is greater.%s",
             is_poisson ? "Poisson" : "Tweedie", is_poisson ? "" : " of power " TWEEDIE_POWER,
             reason_for_loss(study),
             asks_for_log_link(settings) ? ""
                                         : " To overrule this, give " CODE "--loss squared" CODE
                                           ".");
}

static void write_target_changes(Document *document, const Study *study) {
    const SplitKey *key = study->key;
    const size_t unlabeled = count_missing(study->source, target_column(study->source));
    if (unlabeled > 0)
        put_item(document, "Rows with no target, which were neither fitted nor scored: %s.",
                 shown_count(unlabeled));
    if (key && key->missing > 0)
        put_item(document, "Rows with no %s, which were taken as %s: %s.", key->name,
                 !key->is_time    ? "groups of their own"
                 : key->is_sorted ? "having that of the row above"
                                  : "the earliest",
                 shown_count(key->missing));
    if (is_transformed(study))
        put_item(document,
                 "The models were fitted to the logarithm of %s%s, %s. Every prediction and score "
                 "is mapped back to its own units, where " CODE ".pred" CODE
                 " is a median and " CODE ".mean" CODE " a mean.",
                 study->scale == SCALE_LOG1P ? "1 + " : "", study->settings->target,
                 study->settings->scale == SCALE_AUTO ? "which is less skewed" : "as was asked");
    if (is_regression(study))
        write_loss(document, study);
    const char *warning = task_warning(&study->task);
    if (warning)
        put_warning(document, warning);
}

static const char *models_that_encode(const Study *study) {
    return study->loss == FIT_TWEEDIE ? "linear and gam" : "all models but gp-auto";
}

static bool is_used(const Study *study, const Column *column) {
    return column->name[0] != '.' && table_find(study->split, column->name) &&
           !words_have(&study->left_out, column->name);
}

static bool is_empty_in_train(const Table *split, const char *name) {
    size_t count = 0, *rows = train_rows(split, &count);
    count = keep_present(table_find(split, name), rows, count);
    FREE(rows);
    return count == 0;
}

static bool hardly_repeats_in_train(const Table *split, const char *name) {
    const Column *column = table_find(split, name);
    size_t count = 0, *rows = train_rows(split, &count);
    count = keep_present(column, rows, count);
    Levels levels = column_levels(column, rows, count);
    const bool hardly_repeats = levels_hardly_repeat(&levels, count);
    levels_free(&levels);
    FREE(rows);
    return hardly_repeats;
}

static void write_unused_columns(Document *document, const Study *study) {
    const Table *source = study->source;
    const Column *weight = option_column(source, "--weight", study->settings->weight);
    const Column *exposure = option_column(source, "--exposure", study->settings->exposure);
    Words ignored = {0}, unique = {0}, sparse = {0}, empty = {0};
    for (size_t c = 0; c < source->width; c++) {
        const Column *column = source->columns[c];
        const char *name = users_name(column);
        if (!is_input_column(source, column) || is_used(study, column))
            continue;
        if (column == weight)
            put_item(document, "Rows count by their %s, in the fits and in the scores.", name);
        else if (column == exposure)
            put_item(document,
                     "The exposure is %s: each model predicts a rate, and multiplies it by that. "
                     "It is not a feature.",
                     name);
        else if (study->key && column == study->key->column && !study->key->is_time)
            put_item(document, "Not used, as it only names the groups: %s.", name);
        else if (column->name[0] == '.')
            words_add(&ignored, name);
        else if (is_empty_in_train(study->split, name))
            words_add(&empty, name);
        else
            words_add(hardly_repeats_in_train(study->split, name) ? &unique : &sparse, name);
    }
    put_list(document, "Not used, as was asked", &ignored);
    put_list(document, "Left out, as nearly every row has its own text, like an id", &unique);
    put_list(document,
             phrase("Left out of %s, as its values seldom repeat", models_that_encode(study)),
             &sparse);
    put_list(document, "Left out, as it is empty in every train row", &empty);
}

static void write_used_columns(Document *document, const Study *study) {
    const Table *source = study->source;
    Words texts = {0}, incomplete = {0};
    for (size_t c = 0; c < source->width; c++) {
        const Column *column = source->columns[c];
        if (!is_used(study, column))
            continue;
        if (!words_have(&study->dates, column->name) &&
            count_values(column, NULL, source->rows).texts > 0)
            words_add(&texts, column->name);
        const size_t missing = count_missing(source, column);
        if (missing > 0)
            words_add(&incomplete, phrase("%s (%s)", column->name, shown_count(missing)));
    }
    put_list(
        document,
        phrase(study->has_target_means
                   ? "For %s, text became each value's mean target in other "
                     "folds and its count, as there are too many values for a feature each"
                   : "Text became a 0/1 feature for each of its values, as %s take only numbers",
               models_that_encode(study)),
        &texts);
    put_list(document, "Dates became decimal years, in which the middle of 2024 is 2024.5",
             &study->dates);
    if (incomplete.count == 0)
        put_item(document, "No column that is used has a gap.");
    put_list(document,
             "A missing number became the train rows' median, and a missing text a value "
             "of its own. The gaps were in",
             &incomplete);
}

static void write_shortcuts(Document *document, const Candidates *all) {
    Words sampled = {0};
    for (size_t k = 0; k < all->count; k++)
        if (all->at[k].is_sampled)
            words_add(&sampled, all->at[k].name);
    put_list(
        document,
        phrase("To save time, these saw a random %s of the train rows", shown_count(SAMPLE_ROWS)),
        &sampled);
    for (size_t k = 0; k < all->notes.count; k++)
        put_item(document, "%s", all->notes.at[k]);
}

void write_data(Document *document, const Study *study) {
    size_t used = 0;
    for (size_t c = 0; c < study->source->width; c++)
        used += is_used(study, study->source->columns[c]);
    put_heading(document, 2, "The data");
    put_paragraph(document,
                  "The file has %s rows, and the models use %zu of its columns. There are %s train "
                  "rows, and %s were held out for testing: %s.",
                  shown_count(study->source->rows), used, shown_count(study->train_rows),
                  shown_count(study->test_rows), describe_test_rows(study));
    (is_regression(study) ? write_target_summary : write_classes)(document, study);
    put_heading(document, 3, "What was done to it");
    write_target_changes(document, study);
    write_unused_columns(document, study);
    write_used_columns(document, study);
    put_item(document, "Each feature was put on a common scale, by the train rows alone.");
    write_shortcuts(document, &study->candidates);
    if (study->warnings.count > 0)
        put_heading(document, 3, "What was noticed in it");
    for (size_t k = 0; k < study->warnings.count; k++)
        put_warning(document, study->warnings.at[k]);
}
