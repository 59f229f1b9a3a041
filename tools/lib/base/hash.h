#pragma once

#include <stdint.h>

// The 64-bit FNV-1a hash, continued from `hash`.
#define HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t hash_text(uint64_t hash, const char *text);

uint32_t hash_number(double value); // the same for −0 as for 0
