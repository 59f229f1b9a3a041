// Gaussian process regression and classification, with the prior covariance variance · k.
#pragma once

#include "model/gp_settings.h"

extern const ModelType GP;
