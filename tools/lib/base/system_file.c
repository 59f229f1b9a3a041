#include "base/system_file.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double number_at(const char *text, size_t place) {
    for (char *end = NULL;; text = end, place--) {
        const double value = strtod(text, &end);
        if (end == text)
            return NAN;
        if (place == 0)
            return value;
    }
}

double system_figure(const char *path, const char *key, size_t place) {
    FILE *file = fopen(path, "r");
    if (!file)
        return NAN;
    char line[256];
    bool is_found = false;
    while (!is_found && fgets(line, sizeof line, file))
        is_found = strncmp(line, key, strlen(key)) == 0;
    fclose(file);
    return is_found ? number_at(line + strlen(key), place) : NAN;
}
