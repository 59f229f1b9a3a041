// The options that the kernel learners share.
#pragma once

#include "model/kernels.h"
#include "stage/options.h"

extern const char KERNEL_HELP[];
extern const Option KERNEL_CHOICE[], KERNEL_OPTIONS[]; // of KernelSettings: its kind, and the rest
extern const Option SOLVER_OPTIONS[];                  // of RidgeSettings

void check_kernel_options(const Options *given, const KernelSettings *kernel);
