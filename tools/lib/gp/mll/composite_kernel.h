// An expression's parameters and the noise, by maximum marginal likelihood.
//
// A sum of terms has many peaks. So several starts each climb a little on a few hundred rows, the
// best of them climb to the top there, and then the same again from the leader with one term
// redrawn. The winner goes on to all rows.
#pragma once

#include "gp/mll/restart.h"

// Replaces the prior's noise, and those of its kernel's parameters that are not held. One that is
// not NaN starts the search.
Status search_tree(const SearchPlan *plan, const bool *is_held, Prior *prior,
                   SearchOutcome *outcome);
