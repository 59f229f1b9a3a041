// A cache of rows of K, each computed when it is first asked for. It evicts by the clock algorithm:
// a row goes if it has not been used since the hand last passed it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double most_bytes;
    char *memory; // kept from one problem to the next, as fresh pages are slow
    size_t room;
    size_t row_bytes, slots, used, hand;
    size_t *slot_of, *owner; // slot_of is one more than the slot, or 0
    bool *is_recent;
} RowCache;

void cache_start(RowCache *cache, size_t rows, size_t row_bytes); // empty, for another problem
void cache_free(RowCache *cache);

// The place of row i, which the caller must fill if it `is_new`. The row `kept` stays where it is.
// Until the cache is full, new rows take its slots in order, from the start of `memory`.
void *cache_row(RowCache *cache, size_t i, size_t kept, bool *is_new);
