// Sequential minimal optimisation of the problem in dual.h, a pair of variables at a time, with
// the second-order choice of pair (Fan, Chen and Lin 2005) and a bounded cache of kernel rows.
#pragma once

#include "solve/dual.h"

void smo_solve(Dual *dual, DualSolver *solver, double tolerance);
