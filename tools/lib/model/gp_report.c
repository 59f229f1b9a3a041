#include "base/memory.h"
#include "model/gp_state.h"

static void report_lengthscales(Report *report, const Kernel *kernel, const Names *names) {
    double *lengthscale = NEW(double, names->p);
    for (size_t d = 0; d < names->p; d++)
        lengthscale[d] = sqrt(0.5 / kernel->parameters[d]);
    report_each(report, "lengthscale", names->features, lengthscale, names->p);
    FREE(lengthscale);
}

// The log marginal likelihood is the posterior's, if its solver gave one, and else the search's.
static void report_evidence(Report *report, const Gp *gp) {
    const bool is_own = !isnan(gp->evidence);
    if (!is_own && gp->search.rows == 0)
        return;
    const char *of_one_block = is_gaussian(gp->likelihood) ? "exact" : "laplace";
    report_number(report, "log_likelihood", is_own ? gp->evidence : gp->search.log_likelihood);
    report_text(report, "log_likelihood_kind",
                is_own || gp->search.blocks == 1 ? of_one_block
                : gp->search.blocks == 0         ? "vecchia"
                                                 : "block-approximation");
    if (is_vecchia(&gp->posterior))
        report_count(report, "log_likelihood_rows", gp->search.rows);
}

void gp_report(const void *given, const void *state, const Names *names, Report *report) {
    const GpSettings *settings = given;
    const Gp *gp = state;
    if (settings->ard && gp->search.rows > 0 && !settings->kernel.expression)
        report_lengthscales(report, &gp->prior.kernel, names);
    else
        report_kernel(report, &gp->prior.kernel, names);
    if (!settings->kernel.expression)
        report_number(report, "variance", gp->prior.variance);
    if (is_gaussian(gp->likelihood)) {
        report_number(report, "noise", gp->prior.noise);
        report_number(report, "lambda", gp->prior.noise / gp->prior.variance);
        if (!is_vecchia(&gp->posterior))
            report_solver(report, &gp->solve);
    }
    if (is_vecchia(&gp->posterior))
        report_count(report, "neighbors", gp->posterior.sizes.conditioning);
    report_evidence(report, gp);
    if (!settings->fixed) {
        report_count(report, "search_blocks", gp->search.blocks);
        report_count(report, "evaluations", gp->search.evaluations);
    }
    if (gp->likelihood == &POISSON)
        report_number(report, "dispersion", gp->prior.nuisance.of[DISPERSION]);
    if (gp->prior.nuisance.of[GROUP_VARIANCE] > 0)
        report_number(report, "group_variance", gp->prior.nuisance.of[GROUP_VARIANCE]);
}
