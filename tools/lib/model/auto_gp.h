// The Gaussian process that learns its kernel from the table, and has nothing to tune.
#pragma once

#include "model/gp_settings.h"

extern const ModelType AUTO_GP;
