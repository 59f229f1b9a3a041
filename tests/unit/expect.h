// The unit programs print their first ten broken expectations, and exit with `failures > 0`.
#pragma once

#include "base/memory.h"
#include "cli/console.h"
#include "numeric/random.h"

#include <math.h>
#include <stdio.h>

static int failures;

__attribute__((constructor)) static void print_messages(void) {
    console_start("kp");
}

#define EXPECT(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition) && ++failures <= 10) {                                                    \
            printf("%s:%d: ", __FILE__, __LINE__);                                                 \
            printf(__VA_ARGS__);                                                                   \
            putchar('\n');                                                                         \
        }                                                                                          \
    } while (0)

static inline double *normals(Random *random, size_t count) {
    double *values = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = random_normal(random);
    return values;
}
