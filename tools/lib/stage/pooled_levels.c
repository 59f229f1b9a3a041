#include "stage/pooled_levels.h"

#include "base/memory.h"
#include "base/text.h"
#include "data/allreduce.h"

Levels pooled_levels(const Data *data, const Column *column, const size_t *rows, size_t count) {
    const Levels own = column_levels(column, rows, count);
    const size_t first = global_offset(data, own.count), total = global_count(data, own.count);
    char **names = global_texts(data, own.names, own.count);
    const Levels pooled = levels_of((const char *const *)names, total);
    for (size_t i = 0; i < count; i++)
        own.code[i] = pooled.code[first + own.code[i]];
    texts_free(names, total);
    texts_free(own.names, own.count);
    FREE(pooled.code);
    return (Levels){pooled.count, pooled.names, own.code};
}
