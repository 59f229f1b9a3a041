#include "frame/prediction_names.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"

static size_t name_length(const char *text) {
    size_t length = 0;
    while (text[length] && (is_letter(text[length]) || strchr(DIGITS "_-", text[length])))
        length++;
    return length <= LONGEST_LEARNER_NAME ? length : 0;
}

bool is_learner_name(const char *text) {
    return *text && !text[name_length(text)];
}

char *prediction_name(const char *learner, const char *role) {
    return learner ? text_format(".%s.%s", learner, role) : text_format(".%s", role);
}

Column *prediction_column(const Table *table, const char *learner, const char *role) {
    char *name = prediction_name(learner, role);
    Column *column = table_find(table, name);
    FREE(name);
    return column;
}

// Or NULL, if the text is NULL or does not start so.
static const char *after(const char *text, const char *start) {
    return text && strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static bool is_role(const char *text) {
    static const char *const ROLES[] = {"pred",   "cv",       "sd",       "prob",
                                        "class",  "cv_sd",    "cv_prob",  "cv_class",
                                        "cv_low", "cv_high",  "median",   "cv_median",
                                        "mean",   "cv_mean",  PROB_ABOVE, "cv_prob_above",
                                        FIT_TASK, CALIB_HALF, BASE,       NULL};
    static const char *const STARTS[] = {
        "prob=", "cv_prob=", "score=", "cv_score=", "in=", "cv_in=", "term=", "q=", "cv_q=", WHY};
    for (size_t k = 0; k < LENGTH(STARTS); k++)
        if (after(text, STARTS[k]))
            return true;
    return text_is_among(text, ROLES);
}

const char *role_after(const Column *column, const char *learner, const char *start) {
    const char *role = after(column->name, ".");
    if (learner)
        role = after(after(role, learner), ".");
    return role && is_role(role) ? after(role, start) : NULL;
}

bool has_role(const Table *table, const char *learner, const char *start) {
    for (size_t c = 0; c < table->width; c++)
        if (role_after(table->columns[c], learner, start))
            return true;
    return false;
}

bool has_interval(const Table *table) {
    size_t ends = 0;
    for (size_t c = table->width; c-- > 0;) {
        const char *name = table->columns[c]->name;
        if (text_equals(name, ".pred"))
            return ends == 2;
        ends += text_equals(name, ".low") || text_equals(name, ".high");
    }
    return false;
}

char **named_learners(const Table *table, size_t *count) {
    char **names = NEW(char *, table->width + 1);
    *count = 0;
    for (size_t c = 0; c < table->width; c++) {
        const char *name = after(table->columns[c]->name, ".");
        const size_t length = name ? name_length(name) : 0;
        if (length > 0 && text_equals(name + length, ".pred"))
            names[(*count)++] = text_format("%.*s", (int)length, name);
    }
    return names;
}

bool is_prediction_name(const char *name) {
    const char *rest = after(name, ".");
    if (!rest)
        return false;
    const char *role = name_length(rest) > 0 ? after(rest + name_length(rest), ".") : NULL;
    return is_role(rest) || (role && is_role(role));
}

bool is_prediction(const Table *table, const Column *column) {
    const char *name = after(column->name, ".");
    if (!name)
        return false;
    if (text_equals(name, "low") || text_equals(name, "high"))
        return has_interval(table);
    char *learner = text_format("%.*s", (int)name_length(name), name);
    const bool is_named =
        role_after(column, learner, "") && prediction_column(table, learner, "pred");
    FREE(learner);
    return is_named || is_role(name);
}

void require_learner(const Table *table, const char *learner) {
    if (!is_learner_name(learner))
        fail_usage("'%.80s' cannot be the name of a learner", learner);
    if (prediction_column(table, learner, "pred"))
        return;
    size_t count = 0;
    char **names = named_learners(table, &count);
    Suggestion suggestion = {.typed = learner};
    for (size_t k = 0; k < count; k++)
        suggest(&suggestion, names[k]);
    if (count > 0)
        fail("the table has no column '.%.40s.pred'; the nearest is '.%s.pred'", learner,
             suggestion.nearest);
    fail_with_value(NAME_THE_LEARNER, learner, "the table has no column '.%.40s.pred'", learner);
}

bool has_predictions(const Table *table) {
    size_t count = 0;
    char **names = named_learners(table, &count);
    texts_free(names, count);
    return count > 0 || table_find(table, ".pred");
}

void drop_roles(Table *table, const char *learner, const char *start) {
    for (size_t c = table->width; c-- > 0;)
        if (role_after(table->columns[c], learner, start))
            table_drop(table, table->columns[c]->name);
}

static void drop_interval(Table *table) {
    if (has_interval(table)) {
        table_drop(table, ".low");
        table_drop(table, ".high");
    }
}

void drop_decisions(Table *table) {
    static const char *const STARTS[] = {
        "in=", "cv_in=", "q=", "cv_q=", PROB_ABOVE, "cv_prob_above", "cv_low", "cv_high"};
    drop_interval(table);
    for (size_t k = 0; k < LENGTH(STARTS); k++)
        drop_roles(table, NULL, STARTS[k]);
}

void drop_reasons(Table *table) {
    drop_roles(table, NULL, BASE);
    drop_roles(table, NULL, WHY);
}

bool drop_predictions(Table *table) {
    const size_t width = table->width;
    size_t count = 0;
    char **names = named_learners(table, &count);
    drop_interval(table);
    for (size_t k = 0; k <= count; k++)
        drop_roles(table, names[k], "");
    table_drop(table, POSITIVE_LABEL);
    texts_free(names, count);
    return table->width < width;
}

void unname_learner(Table *table, const char *learner) {
    require_learner(table, learner);
    drop_interval(table);
    drop_roles(table, NULL, "");
    for (size_t c = 0; c < table->width; c++)
        if (role_after(table->columns[c], learner, ""))
            column_rename(table->columns[c], table->columns[c]->name + 1 + strlen(learner));
}

void promote_out_of_fold(Table *table, bool has_many_classes) {
    drop_interval(table);
    for (size_t c = table->width; c-- > 0;)
        if (role_after(table->columns[c], NULL, "") && !role_after(table->columns[c], NULL, "cv") &&
            !role_after(table->columns[c], NULL, FIT_TASK))
            table_drop(table, table->columns[c]->name);
    for (size_t c = 0; c < table->width; c++) {
        const char *rest = role_after(table->columns[c], NULL, "cv");
        if (!rest)
            continue;
        char *name = prediction_name(NULL, *rest ? rest + 1 : has_many_classes ? "class" : "pred");
        column_rename(table->columns[c], name);
        FREE(name);
    }
}
