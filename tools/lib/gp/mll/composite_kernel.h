// Learns an expression's parameters and the noise, by maximum marginal likelihood.
//
// A sum of terms has many local optima. So several restarts each take a few steps on some hundreds
// of rows, and the best of them go on to converge there. That is repeated from the leader, with one
// term drawn afresh in each restart. The winner goes on to all rows.
#pragma once

#include "gp/mll/multi_start.h"

// Replaces the prior's noise, and those of its kernel's parameters that are not held. One that is
// not NaN starts the search.
Status learn_composite_kernel(const SearchPlan *plan, const bool *is_held, Prior *prior,
                              SearchOutcome *outcome);
