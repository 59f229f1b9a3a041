#include "base/destination.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; // as in Linux

int descriptor_at(const char *destination) {
    char folder[PATH_MAX], *end = NULL;
    if (!realpath("/proc/self/fd", folder))
        return -1;
    const size_t length = strlen(folder);
    if (strncmp(destination, folder, length) != 0 || destination[length] != '/')
        return -1;
    const char *digits = destination + length + 1;
    const long number = strtol(digits, &end, 10);
    return end > digits && !*end && number <= INT_MAX ? (int)number : -1;
}

// Resolves all but the last part of a path.
static char *in_real_folder(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *folder = text_format("%.*s.", (int)(name - path), path), real[PATH_MAX];
    const bool is_found = realpath(folder, real) != NULL;
    FREE(folder);
    return is_found ? text_format("%s/%s", text_equals(real, "/") ? "" : real, name) : NULL;
}

// NULL if it is no link.
static char *link_target(const char *absolute) {
    char target[PATH_MAX] = "";
    if (readlink(absolute, target, sizeof target - 1) < 0)
        return NULL;
    const int folder_length = target[0] == '/' ? 0 : (int)(strrchr(absolute, '/') + 1 - absolute);
    return text_format("%.*s%s", folder_length, absolute, target);
}

char *destination_of(const char *path) {
    char *place = in_real_folder(path);
    for (int links = 0; links <= MOST_LINKS; links++) {
        char *target = place && descriptor_at(place) < 0 ? link_target(place) : NULL;
        if (!target)
            return place;
        FREE(place);
        place = in_real_folder(target);
        FREE(target);
    }
    FREE(place);
    errno = ELOOP;
    return NULL;
}
