// The noisy expected improvement (Letham, Karrer, Ottoni and Bakshy 2019). The true gains of the
// runs, finished or not, are drawn from the posterior many times. Each draw has a best run, and a
// posterior with no noise, whose expected improvement has a closed form. Its mean is taken as a
// logarithm, which still tells points apart where it underflows (Ament, Daulton, Eriksson, Balandat
// and Bakshy 2023).
#pragma once

#include "suggest/surrogate.h"

typedef struct {
    const Surrogate *surrogate;
    TrainingSet truths; // an output for each draw
    Exact posterior;
    double *best; // for each draw
    Random *random;
} Draws;

// `may_lead` says for each run whether it can count as the best. If it is NULL, all can.
Draws draws_new(const Surrogate *surrogate, const bool *may_lead, size_t count, Random *random);
void draws_add_pending(Draws *draws, const double *points, size_t count);
void draws_free(Draws *draws);

double *log_improvements(const Draws *draws, const double *points, size_t count);

// The logarithm of E max(Z + z, 0), for a standard normal Z.
double log_normal_improvement(double z);
