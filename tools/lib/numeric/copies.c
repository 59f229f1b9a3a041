#include "numeric/copies.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

static const double HARMLESS_SHARE = 0.02; // of the rows
static const double AGREEING_SHARE = 0.8;  // of the sets of rows with equal features

// A number that equal rows share, and others all but never.
static double fingerprint(const double *row, size_t p) {
    uint64_t hash = 0;
    for (size_t d = 0; d < p; d++) {
        uint64_t bits = 0;
        memcpy(&bits, &(double){row[d] + 0.0}, sizeof bits);
        hash = (hash ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return (double)(hash >> 11);
}

size_t *originals_of(const Data *data) {
    const size_t n = data->n;
    double *key = NEW(double, n);
    for (size_t i = 0; i < n; i++)
        key[i] = fingerprint(data->x + i * data->p, data->p);
    size_t *order = sort_order(key, n), *original = NEW(size_t, n);
    double copies = 0, agreeing_sets = 0, sets = 0;
    for (size_t start = 0, end = 0; start < n; start = end) {
        bool agrees = true;
        for (; end < n && key[order[end]] == key[order[start]]; end++)
            agrees &= data->y[order[end]] == data->y[order[start]];
        for (size_t k = start; k < end; k++)
            original[order[k]] = order[agrees ? start : k];
        sets += end - start > 1;
        agreeing_sets += end - start > 1 && agrees;
        copies += agrees ? (double)(end - start - 1) : 0;
    }
    if (copies <= HARMLESS_SHARE * (double)n || agreeing_sets < AGREEING_SHARE * sets)
        for (size_t i = 0; i < n; i++)
            original[i] = i;
    free(key);
    free(order);
    return original;
}
