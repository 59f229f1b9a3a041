#include "stage/pooled_levels.h"

#include "base/memory.h"
#include "base/text.h"

// Replaces this rank's levels by those of all ranks. Their names travel as a byte to a double.
static void pool_levels(const Team *team, Levels *own, size_t cells) {
    size_t size = 0, first = team_place(team, own->count).first;
    double *bytes = NULL;
    for (size_t k = 0; k < own->count; k++) {
        const size_t length = strlen(own->names[k]) + 1;
        bytes = RESIZE(double, bytes, size + length);
        for (size_t i = 0; i < length; i++)
            bytes[size++] = own->names[k][i];
    }
    const Span span = team_place(team, size);
    double *all = team_gather(team, bytes ? bytes : &(double){0}, 1, span);
    char *text = NEW(char, span.total);
    const char **names = NEW(const char *, span.total);
    size_t count = 0;
    for (size_t i = 0; i < span.total; i++) {
        text[i] = (char)all[i];
        if (i == 0 || text[i - 1] == '\0')
            names[count++] = text + i;
    }
    Levels pooled = levels_of(names, count);
    for (size_t i = 0; i < cells; i++)
        own->code[i] = pooled.code[first + own->code[i]];
    texts_free(own->names, own->count);
    *own = (Levels){pooled.count, pooled.names, own->code};
    free(pooled.code);
    free(names);
    free(text);
    free(all);
    free(bytes);
}

Levels pooled_levels(const Team *team, const Column *column, const size_t *rows, size_t count) {
    Levels levels = column_levels(column, rows, count);
    if (team)
        pool_levels(team, &levels, count);
    return levels;
}
