// Hashes of texts and numbers.
#pragma once

#include <stdint.h>
#include <string.h>

// The 64-bit FNV-1a hash, continued from `hash`.
#define HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t hash_text(uint64_t hash, const char *text);

// Equal numbers have equal bits: adding 0 turns −0 into +0.
static inline uint64_t number_bits(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &(double){value + 0.0}, sizeof bits);
    return bits;
}

uint32_t hash_number(double value);

// Continues a hash of several numbers, which starts at 0.
uint64_t hash_one_more(uint64_t hash, double value);

// A hash as a number that can be sorted.
static inline double hash_key(uint64_t hash) {
    return (double)(hash >> 11);
}
