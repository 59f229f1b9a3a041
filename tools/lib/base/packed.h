// Many small whole numbers as one short text, for a field of a saved model.
#pragma once

#include "base/archive.h"

// Each number is written five bits to a letter, from the lowest. A sixth bit says that more follow.
void store_packed(Archive *file, const char *name, uint32_t **values, size_t *count);

// 0, −1, 1, −2, ... become 0, 1, 2, 3, ...
static inline uint32_t zigzag(int32_t value) {
    return value < 0 ? 2 * (uint32_t) - (value + 1) + 1 : 2 * (uint32_t)value;
}

static inline int32_t unzigzag(uint32_t value) {
    return value % 2 ? -(int32_t)(value / 2) - 1 : (int32_t)(value / 2);
}
