// Nesterov's momentum for the problem in dual.h, with restarts (O'Donoghue and Candès 2015). SMO
// creeps along the directions in which K is nearly flat. So after each run of inner steps, β is
// extrapolated along the way that it has come. The residuals are linear in β, and are extrapolated
// with it.
#pragma once

#include "solve/dual.h"

typedef struct {
    void *context;
    // Takes up to `count` steps on the dual's β and residuals. Returns whether to go on.
    bool (*step)(void *context, size_t count);
    // Takes `amount` times row i of K off the dual's residuals.
    void (*subtract_row)(void *context, size_t i, double amount);
} Stepper;

void step_with_momentum(Dual *dual, Stepper stepper);
