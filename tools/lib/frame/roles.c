#include "frame/roles.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/dependence.h"
#include "frame/headers.h"
#include "frame/prediction_names.h"
#include "table/cells.h"
#include "table/levels.h"
#include "table/projected.h"

static bool is_reserved(const char *name) {
    static const char *const RESERVED[] = {".y",    ".set", ".fold",  ".pred",        ".cv", ".sd",
                                           ".prob", ".eta", ".class", POSITIVE_LABEL, NULL};
    return text_is_among(name, RESERVED);
}

static bool is_a_tools_own(const char *name) {
    static const char *const CARRIED[] = {BY_GROUP,  BY_TIME, FIT_WEIGHT, WEIGHED_BY,
                                          FILE_LINE, CAUTION, NULL};
    return text_is_among(name, CARRIED) || is_reserved(name) || is_prediction_name(name);
}

char *aside_name(const char *name) {
    char *dotted = text_format(".%s", name);
    char *aside = text_format("%s%s", is_a_tools_own(dotted) ? "." : "", dotted);
    FREE(dotted);
    return aside;
}

static Column *find_either(const Table *table, const char *name) {
    char *dotted = text_format(".%s", name), *aside = aside_name(name);
    Column *column = table_find(table, name);
    column = column ? column : table_find(table, aside);
    column = column ? column : table_find(table, dotted);
    FREE(aside);
    FREE(dotted);
    return column;
}

Column *find_as_named(const Table *table, const char *name) {
    Column *column = table_find(table, name);
    return column ? column : find_either(table, name + strspn(name, "."));
}

// The column that a user means by a name that none has: the only one that differs from it in no
// more than case or spaces.
static Column *require_alike(const Table *table, const char *name, const char *wanted_by) {
    Column *found = NULL;
    size_t count = 0;
    for (size_t c = 0; c < table->width; c++) {
        const char *own = table->columns[c]->name;
        const bool is_set_aside = own[0] == '.' && name[0] != '.';
        if (labels_nearly_match(own + is_set_aside, name) && !(is_set_aside && is_reserved(own))) {
            found = table->columns[c];
            count++;
        }
    }
    return count == 1 ? found : table_require(table, name, wanted_by);
}

// The column called `name`, or `.name` if it has been set aside.
static Column *named_column(const Table *table, const char *name, const char *wanted_by) {
    Column *column = find_either(table, name);
    return column ? column : require_alike(table, name, wanted_by);
}

Column *sole_column(const Table *table, NameList names) {
    return names.count > 0 ? named_column(table, last_name(names), names.source) : NULL;
}

void need_named(Table *head, NameList names) {
    for (size_t c = 0; names.count > 0 && c < head->width; c++) {
        const char *own = head->columns[c]->name, *name = last_name(names);
        if (labels_nearly_match(own + strspn(own, "."), name + strspn(name, ".")))
            column_need_text(head->columns[c]);
    }
}

void need_features(Table *head) {
    for (size_t c = 0; c < head->width; c++)
        if (head->columns[c]->name[0] != '.' && head->columns[c]->need != NEEDS_TEXT)
            head->columns[c]->need = NEEDS_NUMBERS;
}

// The column with the shortest name that the list starts with, up to a comma. Steps past it.
static Column *take_name(const Table *table, char **list, const char *wanted_by) {
    char *name = *list;
    for (char *end = strchrnul(name, ',');; end = strchrnul(end + 1, ',')) {
        const char cut = *end;
        *end = '\0';
        Column *column = find_either(table, name);
        *end = cut;
        *list = cut ? end + 1 : NULL;
        if (column)
            return column;
        if (cut)
            continue;
        *list = name;
        return require_alike(table, strsep(list, ","), wanted_by);
    }
}

Column **listed_columns(const Table *table, NameList names, size_t *count) {
    size_t most = 0;
    for (size_t k = 0; k < names.count; k++)
        most += strlen(names.texts[k]) + 1;
    Column **columns = NEW(Column *, most);
    *count = 0;
    for (size_t k = 0; k < names.count; k++) {
        Column *whole = table_find(table, names.texts[k]);
        char *copy = text_copy(names.texts[k]), *list = copy;
        if (whole)
            columns[(*count)++] = whole;
        else
            while (list && *list)
                columns[(*count)++] = take_name(table, &list, names.source);
        FREE(copy);
    }
    return columns;
}

// Returns false if a copy of the column has that name already, and fails if another column has.
static bool is_free_for(const Table *table, const char *dotted, const Column *column,
                        const char *wanted_by) {
    const Column *taken = table_find(table, dotted);
    const bool is_kept_for_a_role = dotted[1] == '.' && is_reserved(dotted + 1);
    if (is_kept_for_a_role || (taken && !columns_agree(taken, column)))
        fail("%s would turn '%.200s' into '%.200s', a name that is taken; rename the column",
             wanted_by, column->name, dotted + is_kept_for_a_role);
    return !taken;
}

static void set_aside(Table *table, Column *column, const char *wanted_by) {
    char *dotted = aside_name(column->name);
    if (!is_free_for(table, dotted, column, wanted_by))
        table_drop(table, dotted);
    column_rename(column, dotted);
    FREE(dotted);
}

static void keep_copies(Table *table, NameList kept) {
    size_t count = 0;
    Column **columns = listed_columns(table, kept, &count);
    for (size_t k = 0; k < count; k++) {
        char *dotted = aside_name(columns[k]->name);
        if (columns[k]->name[0] != '.' && is_free_for(table, dotted, columns[k], kept.source))
            table_put_copy(table, dotted, columns[k]);
        FREE(dotted);
    }
    FREE(columns);
}

static Column *chosen_target(const Table *table, NameList target) {
    if (target.count == 0)
        return NULL;
    const char *name = last_name(target);
    Column *chosen = table_find(table, name);
    if (!chosen)
        chosen = require_alike(table, name, target.source);
    if (table_find(table, ".y") && !text_equals(name, ".y"))
        fail_with(NAME_THE_TARGET_ONCE, "the table has a target, '.y', already");
    return chosen;
}

void roles_rename(Table *table, const RoleNames *names) {
    const NameList target = names->target, ignored = names->ignored;
    size_t count = 0, features = 0;
    Column **columns = listed_columns(table, ignored, &count);
    Column *chosen = chosen_target(table, target);
    keep_copies(table, names->kept);
    for (size_t k = 0; k < count; k++) {
        if (columns[k] == chosen)
            fail_usage("column '%.200s' is given to both %s and %s", chosen->name, target.source,
                       ignored.source);
        if (columns[k]->name[0] != '.')
            columns[features++] = columns[k];
    }
    if (chosen)
        column_rename(chosen, ".y");
    for (size_t k = 0; k < features; k++)
        if (columns[k]->name[0] != '.') // it may be listed twice
            set_aside(table, columns[k], ignored.source);
    FREE(columns);
}

Column *needed_column(const Table *table, const char *name, Remedy source) {
    Column *column = table_find(table, name);
    if (!column)
        fail_with(source, "the table has no column '%s'", name);
    return column;
}

Column *target_column(const Table *table) {
    return needed_column(table, ".y", NAME_THE_TARGET);
}

Column *pred_column(const Table *table) {
    return needed_column(table, ".pred",
                         has_predictions(table) ? BLEND_OR_CHOOSE : RUN_A_LEARNER_FIRST);
}

double *target_counts(const Table *table, const size_t *rows, size_t count) {
    return column_amounts(target_column(table), rows, count, "a count is a number",
                          "is negative, so it is not a count");
}

char **feature_names(const Table *table, const Column *weight, const Column *offset,
                     size_t *count) {
    char **names = NEW(char *, table->width);
    *count = 0;
    for (size_t c = 0; c < table->width; c++)
        if (table->columns[c]->name[0] != '.' && table->columns[c] != weight &&
            table->columns[c] != offset)
            names[(*count)++] = text_copy(table->columns[c]->name);
    if (*count == 0)
        fail("the table has no feature: no column is left whose name does not start with a dot");
    return names;
}

double *feature_values(const Table *table, char *const *names, size_t count) {
    Column **columns = find_headers(table, names, count);
    for (size_t d = 0; d < count; d++)
        if (!columns[d])
            table_require(table, names[d], "the model");
    double *x = table_numbers(table, columns, count, ENCODE_OR_IGNORE);
    FREE(columns);
    return x;
}
