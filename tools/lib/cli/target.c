#include "cli/target.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/roles.h"
#include "numeric/team.h"
#include "table/cells.h"

static const char *given;

const Option TARGET_OPTIONS[] = {
    {"positive", "LABEL", "recode .y to 1 for this label and 0 for any other", .text = &given},
    {0}};

static struct {
    char *label;
    bool had_codes; // 0 or 1 was a label as typed, so it does not show that a table is recoded
} saved;

static struct {
    bool positive, codes, scores;
    char *other; // the first label that is not the positive one
    bool more_others;
} seen;

Column *target_column(const Table *table) {
    return needed_column(table, ".y", "name the target with --target");
}

bool target_has_classes(Census census) {
    return census.texts > census.numbers || census.distinct + (census.texts > 0) == 2;
}

const char *target_positive(void) {
    return given ? given : saved.label;
}

static bool is_code(const char *label) {
    return labels_match(label, "0") || labels_match(label, "1");
}

static void meet_negative(const Table *table, const Column *y, size_t row) {
    const char *label = cell(y, row);
    if (seen.other && labels_match(label, seen.other))
        return;
    if (labels_nearly_match(label, target_positive()))
        fail_at_cell(table, y, row,
                     "differs from --positive only in case or spaces, or in how an accent or a "
                     "full stop is typed; spell it one way");
    if (seen.other)
        seen.more_others = true;
    else
        seen.other = text_copy(label);
}

static const char *code_of(const Table *table, const Column *y, size_t row) {
    const char *label = cell(y, row);
    if (is_missing(label))
        return "NA";
    seen.codes |= is_code(label);
    if (!given && !saved.had_codes && is_code(label))
        return label;
    if (labels_match(label, target_positive())) {
        seen.positive = true;
        return "1";
    }
    meet_negative(table, y, row);
    return "0";
}

void target_recode(Table *table) {
    if (!target_positive() || (!given && !table_find(table, ".y")))
        return;
    Column *y = target_column(table);
    const char **codes = NEW(const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        codes[i] = code_of(table, y, i);
    column_set_texts(y, codes);
    seen.scores |= table_find(table, ".pred") != NULL;
}

void target_conclude(void) {
    if (!given) {
        if (seen.positive || seen.other)
            note("recoded .y to 1 for '%.80s' and 0 for any other label, as when the model was "
                 "fitted",
                 saved.label);
        return;
    }
    if (!team_all(!seen.positive) || (saved.label && labels_match(saved.label, given)))
        return;
    // A batch that is scored on its own may well hold one class.
    if (!seen.scores || !seen.other || seen.more_others)
        fail("no row of column '.y' has the label '%.80s' that --positive names", given);
    note("every row has the label '%.80s', and is taken as negative", seen.other);
}

bool target_was_reversed(void) {
    if (!seen.positive || !seen.other || seen.more_others)
        return false;
    Levels levels = levels_of((const char *[]){target_positive(), seen.other}, 2);
    const bool is_reversed = target_sign(levels.code[0]) < 0;
    levels_free(&levels);
    return is_reversed;
}

void target_store(ModelFile *file) {
    if (file->version < 2)
        return;
    if (!file->is_loading && given && !option_given("load")) {
        saved.label = text_copy(given);
        saved.had_codes = seen.codes;
    }
    bool is_recoded = saved.label != NULL;
    store_flag(file, "recoded", &is_recoded);
    if (!is_recoded)
        return;
    store_text(file, "positive", &saved.label);
    store_flag(file, "had-codes", &saved.had_codes);
    if (file->is_loading && given && !labels_match(given, saved.label))
        warn("the model was fitted with --positive '%.80s', and its scores are for that label",
             saved.label);
}
