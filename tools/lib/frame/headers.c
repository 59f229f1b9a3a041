#include "frame/headers.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/lookup.h"

Column **find_headers(const Table *table, char *const *names, size_t count) {
    Column **columns = table_find_all(table, names, count);
    char **absent = NEW(char *, count);
    size_t *place = NEW(size_t, count), *claims = NEW(size_t, count), lacking = 0;
    Dictionary wanted = {0};
    for (size_t k = 0; k < count; k++) {
        dictionary_add(&wanted, names[k]);
        absent[lacking] = names[k];
        place[lacking] = k;
        lacking += !columns[k];
    }
    Lookup lookup = lookup_new(absent, lacking);
    for (size_t c = 0; lacking > 0 && c < table->width; c++) {
        const char *name = table->columns[c]->name;
        const size_t k =
            dictionary_find(&wanted, name) == ABSENT ? lookup_find(&lookup, name) : ABSENT;
        if (k != ABSENT)
            columns[place[k]] = ++claims[k] == 1 ? table->columns[c] : NULL;
    }
    lookup_free(&lookup);
    dictionary_free(&wanted);
    FREE(claims);
    FREE(place);
    FREE(absent);
    return columns;
}

void match_headers(Table *table, char *const *names, size_t count) {
    Column **columns = find_headers(table, names, count);
    for (size_t k = 0; k < count; k++)
        if (columns[k] && !text_equals(columns[k]->name, names[k]))
            column_rename(columns[k], names[k]);
    FREE(columns);
}
