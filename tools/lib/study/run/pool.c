#include "study/run/pool.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdarg.h>

typedef struct Entry {
    void *block;
    bool is_table;
    struct Entry *next;
} Entry;

static Entry *newest;

void *pooled(void *block) {
    newest = COPY(Entry, &((Entry){.block = block, .next = newest}), 1);
    return block;
}

const Table *pooled_table(Table *table) {
    pooled(table);
    newest->is_table = true;
    return table;
}

const char *phrase(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return pooled(text);
}

void pool_free(void) {
    for (Entry *entry = NULL; (entry = newest); FREE(entry)) {
        newest = entry->next;
        if (entry->is_table)
            table_free(entry->block);
        else
            FREE(entry->block);
    }
}
