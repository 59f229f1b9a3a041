#include "base/cgroup.h"

#include "base/system_file.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *controller, *mount;         // version 2 names no controller
    double (*allowance)(const char *group); // from the files in that folder; NaN if it sets none
} Hierarchy;

static double figure_in(const char *group, const char *file, const char *key, size_t place) {
    char path[3 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", group, file);
    return system_figure(path, key, place);
}

static double bytes_in(const char *group, const char *file, const char *key) {
    return fmax(figure_in(group, file, key, 0), 0);
}

// The usage counts cached files, which give way to a program that needs the room.
static double memory_left_in_version_1(const char *group) {
    const double cached = bytes_in(group, "memory.stat", "total_active_file ") +
                          bytes_in(group, "memory.stat", "total_inactive_file ");
    return figure_in(group, "memory.limit_in_bytes", "", 0) -
           fmax(bytes_in(group, "memory.usage_in_bytes", "") - cached, 0);
}

static double memory_left_in_version_2(const char *group) {
    const double cached = bytes_in(group, "memory.stat", "active_file ") +
                          bytes_in(group, "memory.stat", "inactive_file ") +
                          bytes_in(group, "memory.stat", "slab_reclaimable ");
    return figure_in(group, "memory.max", "", 0) -
           fmax(bytes_in(group, "memory.current", "") - cached, 0);
}

static double cpus_in_version_1(const char *group) {
    const double quota = figure_in(group, "cpu.cfs_quota_us", "", 0); // −1 for none
    return quota > 0 ? quota / figure_in(group, "cpu.cfs_period_us", "", 0) : NAN;
}

static double cpus_in_version_2(const char *group) {
    return figure_in(group, "cpu.max", "", 0) / figure_in(group, "cpu.max", "", 1);
}

static bool is_listed(const char *word, char *list) {
    while (list)
        if (strcmp(strsep(&list, ","), word) == 0)
            return true;
    return false;
}

// From lines of the form NUMBER:CONTROLLER,...:GROUP. Leaves `group` alone if none is found.
static void read_own_group(const char *root, const char *controller, char group[PATH_MAX]) {
    char path[PATH_MAX], line[PATH_MAX];
    snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        if (is_listed(controller, strsep(&rest, ":")) && rest) {
            snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n"));
            break;
        }
    }
    fclose(file);
}

// A container may see only the top of its path, so a group that is not there is passed over.
static double least_allowance(const char *root, Hierarchy hierarchy) {
    char group[PATH_MAX] = "", folder[2 * PATH_MAX]; // the top group has no name
    read_own_group(root, hierarchy.controller, group);
    for (double least = INFINITY;;) {
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, hierarchy.mount, group);
        least = fmin(least, hierarchy.allowance(folder));
        char *slash = strrchr(group, '/');
        if (!slash)
            return least;
        *slash = '\0';
    }
}

double cgroup_memory_left(const char *root) {
    return fmin(least_allowance(root, (Hierarchy){"memory", "/memory", memory_left_in_version_1}),
                least_allowance(root, (Hierarchy){"", "", memory_left_in_version_2}));
}

double cgroup_cpu_quota(const char *root) {
    return fmin(least_allowance(root, (Hierarchy){"cpu", "/cpu", cpus_in_version_1}),
                least_allowance(root, (Hierarchy){"", "", cpus_in_version_2}));
}

int cgroup_thread_limit(void) {
    if (getenv("OMP_NUM_THREADS"))
        return INT_MAX;
    return (int)fmin(fmax(floor(cgroup_cpu_quota("")), 1), INT_MAX);
}
