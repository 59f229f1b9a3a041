#include "base/hash.h"

uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash;
}

// Fibonacci hashing: a product's upper half depends on every bit below it.
uint32_t hash_number(double value) {
    const uint64_t bits = number_bits(value);
    return (uint32_t)((bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

uint64_t hash_one_more(uint64_t hash, double value) {
    hash = (hash ^ number_bits(value)) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}
