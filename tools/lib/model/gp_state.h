// A fitted GP, for gp.c and the files that condition, report and store it.
#pragma once

#include "gp/mll/multi_start.h"
#include "gp/posterior.h"
#include "model/gp_settings.h"

enum { MOST_INDUCING = 512 };

// The posterior is in the units that a model file holds. An exact one has the prior's kernel
// without its variance, and the target's own units. A Vecchia one has the variance in its kernel,
// and a standardised target.
typedef struct {
    const Likelihood *likelihood;
    Prior prior;
    Posterior posterior;
    double center; // the prior mean, which the posterior's targets have had taken off
    GpOutputs outputs;
    // These are of the fit, and are not saved.
    SearchOutcome search; // zeroed if there was none
    RidgeSolve solve;     // of an exact regression
    double evidence;      // the log marginal likelihood of all rows, or NaN
} Gp;

// A train row is conditioned on that many neighbours, and a new row on twice as many.
static inline VecchiaSizes gp_sizes(size_t inducing, size_t neighbors) {
    return (VecchiaSizes){
        .inducing = inducing, .conditioning = neighbors, .neighbors = 2 * neighbors};
}

typedef struct {
    const size_t *order;  // the posterior's row k is the data's row order[k]
    const double *origin; // optional: it is taken off the features
    size_t neighbors;     // 0 for an exact posterior
    RidgeSettings solver;
    GpNeed need;
} Conditioning;

// Conditions the GP's prior on the data.
Status gp_condition(Gp *gp, const Data *data, const Conditioning *how);
// Puts the posterior's means in the target's units, and its variances in the prior's.
void gp_rescale(const Gp *gp, Predictive predictive, size_t rows);

void gp_report(const void *given, const void *state, const Names *names, Report *report);
void gp_store(Archive *file, void *state, const Names *names);
