// Newton's method for Σᵢ wᵢ loss(yᵢ, Θᵀxᵢ) + ½ Σₖ θₖᵀPθₖ. Θ has one column, or one per class
// for the multinomial logistic loss.
#pragma once

#include "learn/data.h"
#include "numeric/matrix.h"

enum { LOSS_SQUARED, LOSS_LOGISTIC, LOSS_HINGE, LOSS_SQUARED_HINGE };

typedef struct {
    Data data; // its features are the design, with any column of ones
    int loss;
    Matrix penalty; // P, both triangles
    Matrix theta;
} Glm;

Glm glm_new(const Data *data, size_t width, int loss); // a zeroed design of that width
void glm_free(Glm *glm);

double glm_loss(const Glm *glm); // the first sum alone
double glm_objective(const Glm *glm);

// One step with a line search; returns the fall in the objective that it expected, relative to
// the objective. If `hessian` has room, it gets the Hessian at the start of the step.
double glm_step(Glm *glm, Matrix hessian);

// Steps to the optimum, for any loss but the hinge, and returns how many steps that took.
size_t glm_solve(Glm *glm);
