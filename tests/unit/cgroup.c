// Prints the memory limit that a made-up /proc and /sys in the current folder give.
#include "base/cgroup.h"

#include <stdio.h>

int main(void) {
    printf("%.0f\n", cgroup_memory_limit("."));
    return 0;
}
