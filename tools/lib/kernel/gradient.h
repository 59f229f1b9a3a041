// The one derivative that every criterion needs of a kernel.
#pragma once

#include "kernel/matrices.h"

// gradient[k] = Σᵢⱼ Mᵢⱼ ∂Kᵢⱼ/∂ln θₖ, for each of the kernel's parameters θₖ. M is symmetric, held
// in its lower triangle, and destroyed. If `by_rows` is given, it gets the same sum's derivative by
// each value of the points' rows, laid out as they are.
void kernel_gradient(const Points *points, Matrix m, double *gradient, double *by_rows);
