#include "pipeline/headers.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/lookup.h"

// The names that no column has. It marks the columns that have one.
static char **absent_names(const Table *table, char *const *names, size_t *count, bool *is_taken) {
    Dictionary present = {0};
    for (size_t c = 0; c < table->width; c++)
        dictionary_add(&present, table->columns[c]->name);
    char **absent = NEW(char *, *count);
    size_t found = 0;
    for (size_t k = 0; k < *count; k++) {
        const size_t c = dictionary_find(&present, names[k]);
        if (c == ABSENT)
            absent[found++] = names[k];
        else
            is_taken[c] = true;
    }
    dictionary_free(&present);
    *count = found;
    return absent;
}

Renaming match_headers(Table *table, char *const *names, size_t count) {
    bool *is_taken = NEW(bool, table->width);
    char **absent = absent_names(table, names, &count, is_taken);
    Renaming renaming = {.columns = NEW(Column *, count), .typed = NEW(char *, count)};
    Lookup lookup = lookup_new(absent, count);
    size_t *claims = NEW(size_t, count), *claimant = NEW(size_t, count);
    for (size_t c = 0; count > 0 && c < table->width; c++) {
        const size_t k = is_taken[c] ? ABSENT : lookup_find(&lookup, table->columns[c]->name);
        if (k != ABSENT) {
            claims[k]++;
            claimant[k] = c;
        }
    }
    for (size_t k = 0; k < count; k++)
        if (claims[k] == 1) {
            Column *column = renaming.columns[renaming.count] = table->columns[claimant[k]];
            renaming.typed[renaming.count++] = text_copy(column->name);
            column_rename(column, absent[k]);
        }
    lookup_free(&lookup);
    FREE(claimant);
    FREE(claims);
    FREE(absent);
    FREE(is_taken);
    return renaming;
}

void renaming_undo(const Renaming *renaming) {
    for (size_t k = 0; k < renaming->count; k++)
        column_rename(renaming->columns[k], renaming->typed[k]);
}

void renaming_free(Renaming *renaming) {
    texts_free(renaming->typed, renaming->count);
    FREE(renaming->columns);
}
