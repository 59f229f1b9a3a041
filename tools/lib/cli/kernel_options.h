// The flags that the kernel learners share. Each group points into the settings that it is given.
#pragma once

#include "cli/options.h"
#include "model/svm.h"

// `kinds` is KERNEL_NAMES, or goes on past them.
void add_kernel_options(Tool *tool, KernelSettings *kernel, const char *const *kinds);
void check_kernel_options(const KernelSettings *kernel);
void add_solver_options(Tool *tool, RidgeSettings *ridge);
void add_machine_options(Tool *tool, MachineSettings *machine);
