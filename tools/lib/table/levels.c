#include "table/levels.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "table/cells.h"

typedef struct {
    double value; // 0 throughout, unless every label is a number
    char *text;
    size_t found; // its number in the dictionary
} Label;

static int compare_labels(const void *left, const void *right) {
    const Label *a = left, *b = right;
    return a->value < b->value ? -1 : a->value > b->value ? 1 : strcmp(a->text, b->text);
}

bool label_number(const char *text, double *value) {
    const double exact_up_to = 0x1p53;
    const char *digits = text + strspn(text, "+-");
    return number_parse(text, value) &&
           (fabs(*value) < exact_up_to || digits[strspn(digits, DIGITS)]);
}

LevelFinder level_finder_new(size_t cells) {
    return (LevelFinder){.code = NEW(size_t, cells)};
}

void level_finder_add(LevelFinder *finder, const char *text) {
    size_t code = dictionary_find(&finder->seen, text);
    if (code == ABSENT && !is_missing(text))
        code = dictionary_add(&finder->seen, text_copy(text));
    finder->code[finder->cells++] = code;
}

Levels level_finder_close(LevelFinder *finder) {
    const Dictionary seen = finder->seen;
    Levels levels = {.code = finder->code};
    bool is_numeric = true;
    for (size_t k = 0; k < seen.count; k++)
        is_numeric = is_numeric && label_number(seen.words[k], &(double){0});
    Label *labels = NEW(Label, seen.count);
    for (size_t k = 0; k < seen.count; k++) {
        labels[k] = (Label){.text = (char *)seen.words[k], .found = k};
        if (is_numeric)
            number_parse(seen.words[k], &labels[k].value);
    }
    qsort(labels, seen.count, sizeof *labels, compare_labels);
    size_t *level_of = NEW(size_t, seen.count);
    levels.names = NEW(char *, seen.count);
    for (size_t k = 0; k < seen.count; k++) {
        if (k == 0 || !is_numeric || labels[k].value != labels[k - 1].value)
            levels.names[levels.count++] = labels[k].text;
        else
            FREE(labels[k].text);
        level_of[labels[k].found] = levels.count - 1;
    }
    for (size_t i = 0; i < finder->cells; i++)
        if (levels.code[i] != ABSENT)
            levels.code[i] = level_of[levels.code[i]];
    FREE(level_of);
    FREE(labels);
    dictionary_free(&finder->seen);
    return levels;
}

Levels levels_of(const char *const *texts, size_t count) {
    LevelFinder finder = level_finder_new(count);
    for (size_t i = 0; i < count; i++)
        level_finder_add(&finder, texts[i]);
    return level_finder_close(&finder);
}

Levels column_levels(const Column *column, const size_t *rows, size_t count) {
    LevelFinder finder = level_finder_new(count);
    for (size_t k = 0; k < count; k++)
        level_finder_add(&finder, CELL_TEXT(column, listed_row(rows, k)));
    return level_finder_close(&finder);
}

void levels_free(Levels *levels) {
    texts_free(levels->names, levels->count);
    FREE(levels->code);
}

size_t count_levels(const Column *column) {
    Levels levels = column ? column_levels(column, NULL, column->table->rows) : (Levels){0};
    levels_free(&levels);
    return levels.count;
}

double *level_counts(const Levels *levels, size_t cells) {
    double *counts = NEW(double, levels->count);
    for (size_t i = 0; i < cells; i++)
        if (levels->code[i] != ABSENT)
            counts[levels->code[i]]++;
    return counts;
}

bool labels_match(const char *a, const char *b) {
    double x = 0, y = 0;
    return text_equals(a, b) || (label_number(a, &x) && label_number(b, &y) && x == y);
}

size_t find_label(const char *label, char *const *labels, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (labels_match(label, labels[k]))
            return k;
    return ABSENT;
}

bool labels_nearly_match(const char *a, const char *b) {
    char *x = text_fold(a), *y = text_fold(b);
    const bool match = text_equals(x, y);
    FREE(x);
    FREE(y);
    return match;
}

bool levels_look_alike(const Levels *levels, const char **first, const char **second) {
    char **folded = NEW(char *, levels->count);
    Dictionary seen = {0};
    *first = NULL;
    for (size_t k = 0; k < levels->count; k++) {
        folded[k] = text_fold(levels->names[k]);
        const size_t earlier = dictionary_add(&seen, folded[k]);
        if (earlier != k) {
            *first = levels->names[earlier];
            *second = levels->names[k];
            break;
        }
    }
    dictionary_free(&seen);
    texts_free(folded, levels->count);
    return *first != NULL;
}

void levels_check_labels(const Levels *levels) {
    if (levels->count > MOST_CLASSES)
        fail("column '.y' has %zu distinct labels, such as '%.40s', and the limit is %d classes; "
             "a quantity needs plain numbers and regression",
             levels->count, levels->names[levels->count - 1], MOST_CLASSES);
    size_t quantities = 0;
    for (char *const *name = levels->names; name < levels->names + levels->count; name++)
        quantities += !is_number(*name) && !is_letter(**name) && looks_like_quantity(*name);
    if (levels->count > FEW_LEVELS && 2 * quantities > levels->count)
        fail("column '.y' has %zu labels such as '%.40s', which look like quantities or dates, not "
             "classes; make them plain numbers",
             levels->count, levels->names[levels->count / 2]);
    const char *first = NULL, *second = NULL;
    if (levels_look_alike(levels, &first, &second))
        fail("column '.y': the labels '%.80s' and '%.80s' differ only in case or spaces, or in "
             "how an accent or a full stop is typed; spell each class one way",
             first, second);
}

void count_value(ValueCounts *counts, const Column *column, size_t row) {
    double value = 0;
    if (!cell_number(column, row, &value)) {
        counts->texts += !cell_is_missing(column, row);
        return;
    }
    counts->numbers++;
    size_t k = 0;
    while (k < counts->distinct && counts->values[k] != value)
        k++;
    if (k == counts->distinct && k < LENGTH(counts->values))
        counts->values[counts->distinct++] = value;
}

ValueCounts count_values(const Column *column, const size_t *rows, size_t count) {
    ValueCounts counts = {0};
    for (size_t k = 0; k < count; k++)
        count_value(&counts, column, listed_row(rows, k));
    return counts;
}
