#include "learn/repeats.h"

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

size_t *rows_without_copies(const Data *data, size_t *count) {
    const size_t n = data->n;
    double *key = NEW(double, n);
    for (size_t i = 0; i < n; i++)
        key[i] = fingerprint(data->x + i * data->p, data->p);
    size_t *order = sort_order(key, n), copies = 0, sets = 0, agreeing = 0;
    bool *is_copy = NEW(bool, n);
    for (size_t start = 0, end = 0; start < n; start = end) {
        bool agrees = true;
        for (; end < n && key[order[end]] == key[order[start]]; end++)
            agrees &= data->y[order[end]] == data->y[order[start]];
        if (end - start == 1)
            continue;
        sets++;
        if (!agrees)
            continue;
        agreeing++;
        copies += end - start - 1;
        for (size_t k = start + 1; k < end; k++)
            is_copy[order[k]] = true;
    }
    const bool drops = (double)copies > HARMLESS_SHARE * (double)n &&
                       (double)agreeing >= AGREEING_SHARE * (double)sets;
    size_t *rows = NEW(size_t, n);
    *count = 0;
    for (size_t i = 0; i < n; i++)
        if (!(drops && is_copy[i]))
            rows[(*count)++] = i;
    free(key);
    free(order);
    free(is_copy);
    return rows;
}
