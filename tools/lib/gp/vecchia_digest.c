#include "gp/vecchia_digest.h"

#include "base/memory.h"
#include "base/packed.h"

static void store_rows(Archive *file, const char *name, size_t **rows, size_t count, size_t n) {
    uint32_t *packed = file->is_loading ? NULL : NEW(uint32_t, count);
    for (size_t k = 0; packed && k < count; k++)
        packed[k] = (uint32_t)(*rows)[k];
    size_t found = count;
    store_packed(file, name, &packed, &found);
    archive_check(file, found == count, name);
    if (file->is_loading)
        *rows = NEW(size_t, count);
    for (size_t k = 0; file->is_loading && k < count; k++) {
        archive_check(file, packed[k] < n, name);
        (*rows)[k] = packed[k];
    }
    FREE(packed);
}

void vecchia_digest_store(Archive *file, VecchiaDigest *digest, size_t n, size_t outputs) {
    store_within(file, "rank", &digest->rank, 0, n);
    const size_t rank = digest->rank;
    store_rows(file, "inducing", &digest->inducing, rank, n);
    store_rows(file, "order", &digest->order, n, n);
    store_numbers(file, "beta", &digest->beta, outputs, rank);
    store_numbers(file, "beta-root", &digest->beta_root, 1, rank * (rank + 1) / 2);
}

void vecchia_digest_free(VecchiaDigest *digest) {
    FREE(digest->inducing);
    FREE(digest->order);
    FREE(digest->beta);
    FREE(digest->beta_root);
}
