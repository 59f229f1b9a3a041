// A Gaussian process for values, two classes or counts, with the prior covariance variance · k.
#pragma once

#include "model/gp_settings.h"

extern const ModelType GP, AUTO_GP; // the second has the automatic kernel
