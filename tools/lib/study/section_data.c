#include "base/memory.h"
#include "base/text.h"
#include "cli/words.h"
#include "frame/predicted.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "study/sections.h"
#include "table/cells.h"

static void put_list_item(Document *document, const char *lead, const Words *words) {
    char *list = listed(words);
    if (words->count > 0)
        put_item(document, "%s: %s.", lead, list);
    FREE(list);
}

char *task_remark(const Findings *findings) {
    const StudyTask *task = &findings->task;
    if (task->reading == AS_CODES)
        return text_format(
            "the target is %zu whole numbers, which are taken as classes; if they are a count "
            "or a grade, give --task regress",
            task->distinct);
    if (task->reading == AS_COUNTS)
        return text_format(
            "the target is %zu whole numbers that thin out as a count's do, so it is taken as a "
            "quantity; if they are classes, give --task class",
            task->distinct);
    return NULL;
}

static void write_spread(Document *document, const Findings *findings) {
    const Spread *s = &findings->spread;
    put_paragraph(document,
                  "In the train rows, %s runs from %s to %s, with a median of %s and a mean of %s. "
                  "Its skew is %s, where 0 is symmetric and over 1 is a long upper tail.",
                  findings->settings->target, shown(s->least).text, shown(s->greatest).text,
                  shown(s->median).text, shown(s->mean).text, shown_to(s->skew, 1).text);
}

static void write_classes(Document *document, const Findings *findings) {
    const Table *source = findings->source;
    Levels levels = column_levels(target_column(source), NULL, source->rows);
    double *counts = level_counts(&levels, source->rows);
    put_table(document, "lrr");
    put_cell(document, "%s", findings->settings->target);
    put_cell(document, "rows");
    put_cell(document, "share");
    for (size_t c = 0; c < levels.count; c++) {
        const bool is_positive = findings->task.kind == PREDICTS_TWO_CLASSES &&
                                 labels_match(levels.names[c], positive_label_of(findings));
        put_cell(document, "%s%s", levels.names[c], is_positive ? " (positive)" : "");
        put_cell(document, "%s", shown_count((size_t)counts[c]).text);
        put_cell(document, "%.1f%%", 100 * counts[c] / sum(counts, levels.count));
    }
    FREE(counts);
    levels_free(&levels);
}

static bool is_used(const Findings *findings, const Column *column) {
    return column->name[0] != '.' && table_find(findings->split, column->name) &&
           !words_have(&findings->left_out, column->name);
}

static bool is_empty_in_train(const Table *split, const char *name) {
    size_t count = 0, *rows = train_rows(split, &count);
    count = keep_present(table_find(split, name), rows, count);
    FREE(rows);
    return count == 0;
}

static void write_unused(Document *document, const Findings *findings) {
    const Table *source = findings->source;
    const Suspect *respected = findings->respected;
    const Column *weight = sole_column(source, option_names("--weight"));
    Words ignored = {0}, unique = {0}, empty = {0};
    for (size_t c = 0; c < source->width; c++) {
        const Column *column = source->columns[c];
        const char *name = users_name(column);
        if (!is_users_column(column) || is_kept_copy(source, column) || is_used(findings, column))
            continue;
        if (column == weight)
            put_item(document, "Rows count by their %s, in the fits and in the scores.", name);
        else if (respected && column == respected->column && !respected->is_time)
            put_item(document, "Not used, as it only names the groups: %s.", name);
        else if (column->name[0] == '.')
            words_add(&ignored, name);
        else
            words_add(is_empty_in_train(findings->split, name) ? &empty : &unique, name);
    }
    put_list_item(document, "Not used, as was asked", &ignored);
    put_list_item(document, "Left out, as nearly every row has its own text, like an id", &unique);
    put_list_item(document, "Left out, as it is empty in every train row", &empty);
    words_free(&ignored);
    words_free(&unique);
    words_free(&empty);
}

static void write_columns(Document *document, const Findings *findings) {
    const Table *source = findings->source;
    Words gappy = {0}, texts = {0};
    for (size_t c = 0; c < source->width; c++) {
        const Column *column = source->columns[c];
        if (!is_used(findings, column))
            continue;
        if (column_census(column, NULL, source->rows).texts > 0 &&
            !words_have(&findings->dates, column->name))
            words_add(&texts, column->name);
        const size_t gaps = count_gaps(source, column);
        char *entry = text_format("%s (%s)", column->name, shown_count(gaps).text);
        if (gaps > 0)
            words_add(&gappy, entry);
        FREE(entry);
    }
    put_list_item(document,
                  "Text became a 0/1 feature for each of its values, as the models take numbers",
                  &texts);
    put_list_item(document, "Dates became decimal years, in which the middle of 2024 is 2024.5",
                  &findings->dates);
    put_list_item(document,
                  "A missing number became the train rows' median, and a missing text a value of "
                  "its own. The gaps were in",
                  &gappy);
    if (gappy.count == 0)
        put_item(document, "No column that is used has a gap.");
    words_free(&gappy);
    words_free(&texts);
}

static void write_target_changes(Document *document, const Findings *findings) {
    const size_t unlabeled = count_gaps(findings->source, target_column(findings->source));
    if (unlabeled > 0)
        put_item(document, "Rows with no target, which were neither fitted nor scored: %s.",
                 shown_count(unlabeled).text);
    if (findings->respected && findings->respected->gaps > 0)
        put_item(document, "Rows with no %s, which were taken as %s: %s.",
                 findings->respected->name,
                 !is_in_time(findings)            ? "groups of their own"
                 : findings->respected->is_sorted ? "having that of the row above"
                                                  : "the earliest",
                 shown_count(findings->respected->gaps).text);
    if (is_rescaled(findings))
        put_item(document,
                 "The models were fitted to the logarithm of %s%s, %s. Every prediction and score "
                 "is mapped back to its own units, where a prediction is a median and not a mean.",
                 findings->scale == SCALE_LOG1P ? "1 + " : "", findings->settings->target,
                 findings->settings->scale == SCALE_AUTO ? "which is less skewed" : "as was asked");
    char *remark = task_remark(findings);
    if (remark)
        put_remark(document, remark);
    FREE(remark);
}

static void write_economies(Document *document, const Findings *findings) {
    const Roster *roster = &findings->roster;
    Words sampled = {0};
    size_t sample = 0;
    for (size_t k = 0; k < roster->count; k++)
        if (roster->at[k].sample != SIZE_MAX) {
            words_add(&sampled, roster->at[k].name);
            sample = roster->at[k].sample;
        }
    char *lead = text_format("To save time, these saw a random %s of the train rows",
                             shown_count(sample).text);
    put_list_item(document, lead, &sampled);
    for (size_t k = 0; k < roster->economies.count; k++)
        put_item(document, "%s", roster->economies.at[k]);
    FREE(lead);
    words_free(&sampled);
}

void write_data(Document *document, const Findings *findings) {
    size_t used = 0;
    for (size_t c = 0; c < findings->source->width; c++)
        used += is_used(findings, findings->source->columns[c]);
    put_heading(document, 2, "The data");
    char *rows = rows_in_words(findings);
    put_paragraph(document,
                  "The file has %s rows, and the models use %zu of its columns. There are %s train "
                  "rows, and %s were held out for testing: %s.",
                  shown_count(findings->source->rows).text, used,
                  shown_count(findings->train_rows).text, shown_count(findings->test_rows).text,
                  rows);
    FREE(rows);
    if (findings->task.kind == PREDICTS_VALUES)
        write_spread(document, findings);
    else
        write_classes(document, findings);
    put_heading(document, 3, "What was done to it");
    write_target_changes(document, findings);
    write_unused(document, findings);
    write_columns(document, findings);
    put_item(document, "Each feature was put on a common scale, by the train rows alone.");
    write_economies(document, findings);
    if (findings->remarks.count > 0)
        put_heading(document, 3, "What was noticed in it");
    for (size_t k = 0; k < findings->remarks.count; k++)
        put_remark(document, findings->remarks.at[k]);
}
