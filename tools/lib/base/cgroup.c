#include "base/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *controller, *mount, *file;
} Hierarchy;

static const Hierarchy VERSION_1 = {"memory", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"};
static const Hierarchy VERSION_2 = {"", "/sys/fs/cgroup", "memory.max"};

static bool is_listed(const char *word, char *list) {
    while (list)
        if (strcmp(strsep(&list, ","), word) == 0)
            return true;
    return false;
}

// From lines of the form NUMBER:CONTROLLER,...:GROUP. Leaves `group` alone if none is found.
static void read_own_group(const char *root, const Hierarchy *hierarchy, char group[PATH_MAX]) {
    char path[PATH_MAX], line[PATH_MAX];
    snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        if (is_listed(hierarchy->controller, strsep(&rest, ":")) && rest) {
            snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n"));
            break;
        }
    }
    fclose(file);
}

static double limit_of(const char *root, const Hierarchy *hierarchy, const char *group) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s%s/%s", root, hierarchy->mount, group, hierarchy->file);
    FILE *file = fopen(path, "r");
    if (!file)
        return INFINITY;
    char text[32] = "", *end = text;
    const double limit = fgets(text, sizeof text, file) ? strtod(text, &end) : 0;
    fclose(file);
    return end == text ? INFINITY : limit; // the word for none is "max"
}

// A container may see only the top of its path, so a group that is not there is passed over.
static double least_limit(const char *root, const Hierarchy *hierarchy) {
    char group[PATH_MAX] = ""; // the top group
    read_own_group(root, hierarchy, group);
    double least = limit_of(root, hierarchy, group);
    for (char *slash = NULL; (slash = strrchr(group, '/'));) {
        *slash = '\0';
        least = fmin(least, limit_of(root, hierarchy, group));
    }
    return least;
}

double cgroup_memory_limit(const char *root) {
    return fmin(least_limit(root, &VERSION_1), least_limit(root, &VERSION_2));
}
