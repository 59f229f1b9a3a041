// Newton's method on a Glm, for any loss but the hinge.
#pragma once

#include "base/status.h"
#include "solve/glm.h"

typedef struct {
    double gain;      // the decrease that the step predicted, relative to the objective
    double length;    // relative to Θ's
    double objective; // after it
} NewtonStep;

// One step of a problem with one output, with a line search. `hessian` gets the one at its start.
NewtonStep newton_step(Glm *glm, Hessian *hessian);

typedef struct {
    size_t steps;
    bool is_unbounded; // the objective has settled, but Θ grows on
} NewtonOutcome;

Status newton_solve(Glm *glm, NewtonOutcome *outcome);
