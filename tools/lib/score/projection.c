#include "score/projection.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/dependence.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "score/settings.h"

static const char *const SCORED[] = {".pred", ".sd",   ".prob", ".class",
                                     ".low",  ".high", ".mean", NULL};

// The task and its labels are inferred from all rows, and not only from those that are scored.
static bool is_read_in_all_rows(const Table *table, const Column *column,
                                const ScoreSettings *settings) {
    const char *learner = settings->learner, *name = column->name;
    const char *role = role_after(column, learner, "");
    if (!role)
        return text_equals(name, ".y") || text_equals(name, ".set") ||
               text_equals(name, POSITIVE_LABEL);
    if (text_equals(role, "pred"))
        return prediction_column(table, learner, "class") &&
               !prediction_column(table, learner, "prob") && !has_role(table, learner, "prob=");
    if (text_equals(role, "cv") || text_equals(role, "cv_class")) // either may become .class
        return settings->is_out_of_fold;
    return text_equals(role, "class") || text_equals(role, FIT_TASK);
}

static bool is_one_of_many(const Column *column) {
    return role_after(column, NULL, "prob=") || role_after(column, NULL, "in=") ||
           role_after(column, NULL, "q=");
}

// The header, with its columns dropped and renamed as they will be when they are scored.
static Table *scored_header(const Table *head, const ScoreSettings *settings) {
    Table *header = table_view(head, NULL, 0);
    for (size_t c = 0; c < header->width; c++)
        header->columns[c]->origin = c + 1;
    if (settings->learner)
        unname_learner(header, settings->learner);
    if (settings->is_out_of_fold)
        promote_out_of_fold(header, false);
    return header;
}

void score_plan(const void *given, Table *head) {
    const ScoreSettings *settings = given;
    Table *header = scored_header(head, settings);
    need_named(header, settings->by);
    need_named(header, settings->weight);
    if (has_intervals(settings))
        need_dependence(header);
    for (Column **column = header->columns; column < header->columns + header->width; column++)
        if ((*column)->need == NEEDS_TEXT || text_is_among((*column)->name, SCORED))
            column_need_text(head->columns[(*column)->origin - 1]);
        else if (is_one_of_many(*column))
            head->columns[(*column)->origin - 1]->need = NEEDS_NUMBERS_OR_GAPS;
    table_free(header);
    for (size_t c = 0; c < head->width; c++)
        if (is_read_in_all_rows(head, head->columns[c], settings))
            column_need_text(head->columns[c]);
}

void score_thin(const void *given, Table *batch) {
    const ScoreSettings *settings = given;
    const Column *sets = table_find(batch, ".set");
    const int set = set_to_score(batch, asked_set(settings));
    if (!sets || set == SET_ALL)
        return;
    size_t count = 0, *others = NEW(size_t, batch->rows);
    for (size_t i = 0; i < batch->rows; i++)
        if (!text_equals(cell(sets, i), SET_NAMES[set]))
            others[count++] = i;
    for (size_t c = 0; c < batch->width; c++)
        if (!is_read_in_all_rows(batch, batch->columns[c], settings))
            column_omit(batch->columns[c], others, count);
    FREE(others);
}
