// Figures in the Linux kernel's files, under /proc and /sys.
#pragma once

#include <stddef.h>

// The number at `place`, from 0, after `key` on the first line that starts with it. If there is
// none, as where a limit is "max", it is NaN, which fmin passes over.
double system_figure(const char *path, const char *key, size_t place);
