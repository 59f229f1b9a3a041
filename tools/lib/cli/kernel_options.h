// The flags, saved fields and report rows that the kernel learners share.
#pragma once

#include "cli/learner.h"
#include "solve/ridge.h"

extern const Option KERNEL_OPTIONS[], SOLVER_OPTIONS[];
extern RidgeSettings ridge_settings; // as SOLVER_OPTIONS leave them

void kernel_check_options(void);
void kernel_prepare(const Data *train); // finds the default γ
Kernel chosen_kernel(void);
bool kernel_scale_is_given(void);

// Warns of features that do not suit the kernel.
void review_kernel(const Survey *survey, bool learns_scale, bool has_free_bias);

void report_kernel(Report *report, const Kernel *used);
void report_solver(Report *report, const Ridge *ridge);
void store_expansion(Archive *file, Expansion *f, size_t dim, size_t outputs);
