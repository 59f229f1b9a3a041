// A fitted GP, for gp.c and the files that report and store it.
#pragma once

#include "gp/local.h"
#include "gp/mll/restart.h"
#include "model/gp_settings.h"

typedef struct {
    const Likelihood *likelihood;
    Prior prior;
    Posterior posterior; // exact, unless there are neighbours
    Local local;
    bool mean_only, latent, writes_terms;
    // Of the fit, and not saved.
    SearchOutcome search; // zeroed if there was none
    double evidence;      // on all rows, or NaN
} Gp;

static inline bool is_local(const Gp *gp) {
    return gp->local.neighbors > 0;
}

void gp_report(const void *given, const void *state, const Names *names, Report *report);
void gp_store(Archive *file, void *state, const Names *names);
