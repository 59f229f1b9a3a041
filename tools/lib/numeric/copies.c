#include "numeric/copies.h"

#include "base/hash.h"
#include "base/memory.h"
#include "numeric/bulk.h"

// A copy may have been rounded on its way.
static const double SAME_FEATURE = 0.02; // of the sd over n, which is about the gap between rows
static const double SAME_TARGET = 0.02;  // of the sd

static const double HARMLESS_SHARE = 0.02; // of the rows
static const double AGREEING_SHARE = 0.8;  // of the sets of rows with equal features

static uint64_t hash_step(uint64_t hash, double value, double step) {
    hash = (hash ^ number_bits(step > 0 ? round(value / step) : 0)) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

// A number that rows share if each feature falls in the same step, and others all but never.
static double *fingerprints(const Data *data) {
    uint64_t *hash = NEW(uint64_t, data->n);
    Bulk *bulks = data_bulks(data);
    for (size_t d = 0; d < data->p; d++) {
        const double step = bulks[d].near.sd * SAME_FEATURE / (double)data->n;
        double *values = data_feature(data, d);
        for (size_t i = 0; i < data->n; i++)
            hash[i] = hash_step(hash[i], values[i], step);
        free(values);
    }
    double *key = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        key[i] = (double)(hash[i] >> 11);
    free(bulks);
    free(hash);
    return key;
}

size_t *originals_of(const Data *data) {
    const size_t n = data->n;
    const double slack = data->classes ? 0 : SAME_TARGET * bulk_of(data->y, n, 1).near.sd;
    double *key = fingerprints(data);
    size_t *order = sort_order(key, n), *original = NEW(size_t, n);
    double copies = 0, agreeing_sets = 0, sets = 0;
    for (size_t start = 0, end = 0; start < n; start = end) {
        bool agrees = true;
        for (; end < n && key[order[end]] == key[order[start]]; end++)
            agrees &= fabs(data->y[order[end]] - data->y[order[start]]) <= slack;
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
