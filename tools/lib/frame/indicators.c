#include "frame/indicators.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"

// Up to the first = that is neither inside brackets nor part of a comparison.
static char *stem_of(const char *name) {
    size_t length = 0;
    for (int depth = 0; name[length]; length++) {
        depth += (strchr("([{", name[length]) != NULL) - (strchr(")]}", name[length]) != NULL);
        if (name[length] == '=' && depth <= 0 && length > 0 && !strchr("<>!", name[length - 1]))
            break;
    }
    return text_format("%.*s", (int)length, name);
}

// Marks the rows that have the greater of two values. Returns false if there are more values, or if
// such a row was marked already.
static bool claim_rows(const double *x, size_t rows, bool *is_claimed) {
    const double low = smallest(x, rows), high = x[argmax(x, rows)];
    for (size_t i = 0; i < rows; i++) {
        if (x[i] == low)
            continue;
        if (x[i] != high || is_claimed[i])
            return false;
        is_claimed[i] = true;
    }
    return true;
}

typedef struct {
    size_t members;
    bool is_broken;   // a member is no indicator
    bool *is_claimed; // for each row
} Family;

static void admit(Family *family, double *x, size_t rows) {
    if (!family->is_claimed)
        family->is_claimed = NEW(bool, rows);
    family->is_broken |= !x || (rows > 0 && !claim_rows(x, rows, family->is_claimed));
    FREE(x);
}

Sources sources_of(char *const *features, size_t count, size_t rows, FeatureReader *read,
                   const void *context) {
    char **stems = NEW(char *, count);
    Family *families = NEW(Family, count);
    Dictionary by_stem = {0}, by_name = {0};
    for (size_t d = 0; d < count; d++) {
        stems[d] = stem_of(features[d]);
        Family *family = &families[dictionary_add(&by_stem, stems[d])];
        family->members++;
        if (!text_equals(stems[d], features[d]) && !family->is_broken)
            admit(family, read(context, d), rows);
    }
    Sources sources = {.names = NEW(char *, count), .of_feature = NEW(size_t, count)};
    for (size_t d = 0; d < count; d++) {
        const Family *family = &families[dictionary_find(&by_stem, stems[d])];
        const char *name = family->members > 1 && !family->is_broken ? stems[d] : features[d];
        sources.of_feature[d] = dictionary_add(&by_name, name);
        if (sources.of_feature[d] == sources.count)
            sources.names[sources.count++] = text_copy(name);
    }
    for (size_t k = 0; k < count; k++)
        FREE(families[k].is_claimed);
    FREE(families);
    dictionary_free(&by_stem);
    dictionary_free(&by_name);
    texts_free(stems, count);
    return sources;
}

void sources_free(Sources *sources) {
    texts_free(sources->names, sources->count);
    FREE(sources->of_feature);
}
