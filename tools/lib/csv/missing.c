#include "csv/missing.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "table/cells.h"

#include <math.h>

static double value_of(const char *text) {
    double value = 0;
    return number_parse(text, &value) ? value : NAN;
}

void missing_add(Missing *missing, const char *list) {
    char *copy = text_copy(list);
    for (char *rest = copy; rest;) {
        const char *word = trimmed(strsep(&rest, ","));
        missing->words = RESIZE(MissingWord, missing->words, missing->count + 1);
        missing->words[missing->count++] = (MissingWord){text_copy(word), value_of(word)};
    }
    FREE(copy);
}

void missing_free(Missing *missing) {
    for (size_t k = 0; k < missing->count; k++)
        FREE(missing->words[k].text);
    FREE(missing->words);
}

bool missing_has(const Missing *missing, const char *text) {
    if (missing->count == 0)
        return is_missing(text);
    const double value = value_of(text);
    for (size_t k = 0; k < missing->count; k++)
        if (text_equals(missing->words[k].text, text) || missing->words[k].value == value)
            return true;
    return *text == '\0';
}

const char *missing_normalize(const Missing *missing, const char *text) {
    if (missing_has(missing, text))
        return "NA";
    const char *quoted = missing->count > 0 ? quoted_if_missing(text) : NULL;
    return quoted ? quoted : text;
}
