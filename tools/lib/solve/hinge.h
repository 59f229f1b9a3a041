// The exact optimum of a Glm with the hinge loss, by Mehrotra's primal-dual interior point
// method. Each step solves one system of the size of the features (Ferris and Munson 2002).
#pragma once

#include "solve/glm.h"

size_t hinge_solve(Glm *glm); // returns the number of steps
