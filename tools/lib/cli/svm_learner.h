// What svm and svr share: they are one solver, with and without an ε.
#pragma once

#include "cli/kernel_options.h"
#include "model/svm.h"

extern const Option SVM_OPTIONS[];
extern SvmSettings svm_settings;

Learner svm_learner(bool regresses);
