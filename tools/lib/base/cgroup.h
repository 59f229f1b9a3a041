// The memory limit of the process's control group, as Slurm, systemd and containers set it.
#pragma once

// The least limit in bytes on the group and those above it, or infinity. `root` goes before /proc
// and /sys, and is empty but in tests.
double cgroup_memory_limit(const char *root);
