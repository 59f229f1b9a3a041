#include "table/lookup.h"

#include "base/memory.h"
#include "base/text.h"

Lookup lookup_new(char *const *names, size_t count) {
    Lookup lookup = {.count = count, .names = names};
    for (size_t k = 0; k < count; k++)
        dictionary_add(&lookup.exact, names[k]);
    return lookup;
}

void lookup_free(Lookup *lookup) {
    dictionary_free(&lookup->exact);
    dictionary_free(&lookup->alike);
    texts_free(lookup->folded, lookup->folded ? lookup->count : 0);
    FREE(lookup->owner);
}

static void fold_names(Lookup *lookup) {
    lookup->folded = NEW(char *, lookup->count);
    lookup->owner = NEW(size_t, lookup->count);
    for (size_t k = 0; k < lookup->count; k++) {
        const size_t known = lookup->alike.count;
        lookup->folded[k] = text_fold(lookup->names[k]);
        const size_t place = dictionary_add(&lookup->alike, lookup->folded[k]);
        lookup->owner[place] = place == known ? k : ABSENT;
    }
}

size_t lookup_find(Lookup *lookup, const char *text) {
    const size_t exact = dictionary_find(&lookup->exact, text);
    if (exact != ABSENT)
        return exact;
    if (!lookup->folded)
        fold_names(lookup);
    char *folded = text_fold(text);
    const size_t place = dictionary_find(&lookup->alike, folded);
    FREE(folded);
    return place == ABSENT ? ABSENT : lookup->owner[place];
}
