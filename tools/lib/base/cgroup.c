#include "base/cgroup.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const char *controller, *mount, *file;
} Hierarchy;

static const Hierarchy VERSION_1 = {"memory", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"};
static const Hierarchy VERSION_2 = {"", "/sys/fs/cgroup", "memory.max"};

static bool is_listed(const char *word, char *list) {
    while (list)
        if (text_equals(strsep(&list, ","), word))
            return true;
    return false;
}

// From lines of the form NUMBER:CONTROLLER,...:GROUP. NULL if none has the controller.
static char *find_group(FILE *file, const char *controller) {
    char *line = NULL, *group = NULL;
    size_t room = 0;
    while (getline(&line, &room, file) > 0) {
        char *rest = line;
        strsep(&rest, ":");
        if (is_listed(controller, strsep(&rest, ":")) && rest) {
            group = text_copy(strsep(&rest, "\n"));
            break;
        }
    }
    free(line);
    return group;
}

// The top group is the empty text.
static char *own_group(const char *root, const Hierarchy *hierarchy) {
    char *path = text_format("%s/proc/self/cgroup", root);
    FILE *file = fopen(path, "r");
    free(path);
    if (!file)
        return text_copy("");
    char *group = find_group(file, hierarchy->controller);
    fclose(file);
    return group ? group : text_copy("");
}

static double limit_of(const char *root, const Hierarchy *hierarchy, const char *group) {
    char *path = text_format("%s%s%s/%s", root, hierarchy->mount, group, hierarchy->file);
    FILE *file = fopen(path, "r");
    free(path);
    if (!file)
        return INFINITY;
    char text[32] = "", *end = text;
    const double limit = fgets(text, sizeof text, file) ? strtod(text, &end) : 0;
    fclose(file);
    return end == text ? INFINITY : limit; // the word for none is "max"
}

// A container may see only the top of its path, so a group that is not there is passed over.
static double least_limit(const char *root, const Hierarchy *hierarchy) {
    char *group = own_group(root, hierarchy);
    double least = limit_of(root, hierarchy, group);
    for (char *slash = NULL; (slash = strrchr(group, '/'));) {
        *slash = '\0';
        least = fmin(least, limit_of(root, hierarchy, group));
    }
    free(group);
    return least;
}

double cgroup_memory_limit(const char *root) {
    return fmin(least_limit(root, &VERSION_1), least_limit(root, &VERSION_2));
}
