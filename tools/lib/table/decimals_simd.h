// Plain decimals such as -0.6967677748457479, many at a time. They are most of a table's cells.
#pragma once

#include "numeric/simd.h"

#include <stddef.h>

enum { DECIMALS_AT_ONCE = 128, DECIMALS_OVERREAD = 24 };

// Gives what number_parse would, or NaN for a text that must be left to it. DECIMALS_OVERREAD bytes
// must be readable after each text's NUL.
typedef void DecimalsRead(const char *const *texts, size_t count, double values[DECIMALS_AT_ONCE]);

SIMD_DECLARE(DecimalsRead, decimals_read);
