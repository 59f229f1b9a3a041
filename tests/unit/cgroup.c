// Prints the free memory, or with an argument the processors, that a made-up /proc and /sys in the
// current folder allow.
#include "base/cgroup.h"

#include <stdio.h>

int main(int argc, char **argv) {
    (void)argv;
    printf("%.10g\n", argc > 1 ? cgroup_cpu_quota(".") : cgroup_memory_left("."));
    return 0;
}
