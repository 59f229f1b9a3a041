#include "solve/row_cache.h"

#include "base/memory.h"

#include <math.h>

static void forget_rows(RowCache *cache) {
    FREE(cache->slot_of);
    FREE(cache->owner);
    FREE(cache->is_recent);
}

void cache_start(RowCache *cache, size_t rows, size_t row_bytes) {
    const size_t slots = (size_t)fmin((double)rows, fmax(2, cache->most_bytes / (double)row_bytes));
    if (slots * row_bytes > cache->room) { // leaves room for the working set to grow
        FREE(cache->memory);
        cache->room = max_size(slots * row_bytes,
                               (size_t)fmin(16 * (double)(slots * row_bytes), cache->most_bytes));
        cache->memory = RESIZE(char, NULL, cache->room); // not cleared
    }
    forget_rows(cache);
    cache->row_bytes = row_bytes;
    cache->slots = slots;
    cache->used = cache->hand = 0;
    cache->slot_of = NEW(size_t, rows);
    cache->owner = NEW(size_t, slots);
    cache->is_recent = NEW(bool, slots);
}

void cache_free(RowCache *cache) {
    forget_rows(cache);
    FREE(cache->memory);
}

static size_t evict(RowCache *cache, size_t kept) {
    if (cache->used < cache->slots)
        return cache->used++;
    for (;; cache->hand = cache->hand + 1 < cache->slots ? cache->hand + 1 : 0) {
        if (!cache->is_recent[cache->hand] && cache->owner[cache->hand] != kept)
            break;
        cache->is_recent[cache->hand] = false;
    }
    cache->slot_of[cache->owner[cache->hand]] = 0;
    return cache->hand;
}

void *cache_row(RowCache *cache, size_t i, size_t kept, bool *is_new) {
    *is_new = cache->slot_of[i] == 0;
    const size_t slot = *is_new ? evict(cache, kept) : cache->slot_of[i] - 1;
    cache->slot_of[i] = slot + 1;
    cache->owner[slot] = i;
    cache->is_recent[slot] = true;
    return cache->memory + slot * cache->row_bytes;
}
