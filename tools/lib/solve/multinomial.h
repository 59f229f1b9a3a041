// Newton's step for the multinomial logistic loss. Its Hessian's size is the square of classes ×
// features, but conjugate gradients need only products with it.
#pragma once

#include "solve/glm.h"

// Turns scores into probabilities, and returns the weighted losses' slopes, which are new.
Matrix multinomial_slopes(const Glm *glm, Matrix scores);

// A Hessian of some earlier step, or its diagonal blocks. It starts zeroed.
typedef struct {
    Hessian *blocks;
    size_t count;
    size_t patience; // iterations that it may serve before a new one would have been cheaper
} Preconditioner;

void preconditioner_free(Preconditioner *m);

// Fills the zeroed `step` with H⁻¹ times the gradient, more exactly as the optimum nears.
void multinomial_step(const Glm *glm, Matrix probability, Matrix gradient, double objective,
                      Preconditioner *m, Matrix step);
