// Numbers as the report shows them. The texts are in the pool.
#pragma once

#include "study/run/files.h"

// Four significant digits, or a whole number. Its thousands are marked unless it could be a year.
const char *shown(double value);
const char *shown_count(size_t count);            // always with its thousands marked
const char *shown_to(double value, int decimals); // never as a negative zero

// These have as many decimals as the width of the estimate's interval deserves.
const char *shown_beside(Estimate e, double value);
const char *shown_interval(Estimate e); // LOW to HIGH
const char *shown_estimate(Estimate e); // VALUE (LOW to HIGH)
