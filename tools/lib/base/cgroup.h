// The limits of the process's control group, as Slurm, systemd and containers set them. Each is the
// least over the group and those above it, or infinity. `root` goes before /proc and /sys, and is
// empty but in tests.
#pragma once

// In bytes: the limit, less what all the group's processes hold and the kernel cannot take back.
double cgroup_memory_left(const char *root);

double cgroup_cpu_quota(const char *root); // in processors, and perhaps not whole
int cgroup_thread_limit(void); // what that quota leaves room for, unless OMP_NUM_THREADS is set
