// Winsorises the few targets that would spoil a GP's fit.
//
// A row is suspect if its target lies far from the others or from a quick fit, or a feature has a
// stray value. It is an outlier only if the ordinary rows do not predict it, and the features do
// not set it apart with other such rows. So a small segment with high values is left alone.
#pragma once

#include "data/data.h"

// Winsorises each outlier, and returns how many there were.
// The rows must be in a random order.
size_t winsorise_outliers(Data *data, size_t seed);
