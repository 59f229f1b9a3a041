// The exact optimum of a Glm with the hinge loss, by Mehrotra's primal-dual interior point
// method. Each step solves one system of the size of the features (Ferris and Munson 2002).
#pragma once

#include "base/status.h"
#include "solve/glm.h"

Status interior_point_solve(Glm *glm, size_t *steps);
