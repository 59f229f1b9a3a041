// Cross-validating a list of costs with one kernel matrix for all of them, and for all the folds.
#pragma once

#include "model/svm_settings.h"

// A PathSolver's `cross_validate`. It serves a plain RBF kernel whose matrix fits the cache.
bool svm_cross_validate(const void *settings, const Data *data, const Folds *folds,
                        const double *costs, size_t count, Trial *trials);
