#include "cli/kernel_options.h"

#include "kernel/expression.h"

void add_kernel_options(Tool *tool, KernelSettings *kernel, const char *const *kinds) {
    const Option options[] = {
        {"kernel", "KIND",
         "the kernel. Or an expression of +, * and brackets over rbf, matern12, matern32, "
         "matern52, rq, periodic, linear, poly and constant, each with its columns and settings, "
         "as in 'rbf(date, length=50) + periodic(date, period=1)'",
         .text = &kernel->expression, .choice = &kernel->kind, .choices = kinds},
        {"gamma", "G",
         "the kernel's inverse squared width (default 1/(features x the variance of all train "
         "feature values))",
         .number = &kernel->gamma, .range = POSITIVE, .takes_list = true},
        {"lengthscale", "L", "the same as --gamma 1/(2L^2)", .number = &kernel->lengthscale,
         .range = BETWEEN(1e-150, 1e150), .takes_list = true},
        {"gamma-scale", "F", "gamma as a multiple of its default (default 1)",
         .number = &kernel->gamma_scale, .range = BETWEEN(1e-9, 1e9), .takes_list = true},
        {"degree", "D", "of the poly kernel, (gamma x.z + coef0)^D", .count = &kernel->degree,
         .range = BETWEEN(1, HIGHEST_DEGREE), .takes_list = true},
        {"coef0", "C", "of the poly kernel", .number = &kernel->coef0, .range = NOT_NEGATIVE,
         .takes_list = true},
        {0}};
    tool_add_options(tool, options);
}

static void check_expression(const char *text) {
    static const char *const SETTINGS[] = {"gamma", "lengthscale", "gamma-scale", "degree",
                                           "coef0", "variance",    NULL};
    Expression expression;
    const Status status = expression_parse(text, &(Vocabulary){0}, &expression);
    expression_free(&expression);
    if (status.failed)
        fail_usage("%s", status.cause);
    for (const char *const *name = SETTINGS; *name; name++)
        if (option_given(*name))
            fail_usage("--%s is for a named kernel; an expression has its settings inside it",
                       *name);
}

void check_kernel_options(const KernelSettings *kernel) {
    if (kernel->expression)
        check_expression(kernel->expression);
    options_exclude("gamma", "lengthscale");
    options_exclude("gamma", "gamma-scale");
    options_exclude("lengthscale", "gamma-scale");
    if (!leaf_traits(kernel->kind)->has_degree && (option_given("degree") || option_given("coef0")))
        fail_usage("--degree and --coef0 are for --kernel poly");
}

void add_solver_options(Tool *tool, RidgeSettings *ridge) {
    const Option options[] = {{"solver", "NAME", "Cholesky, or preconditioned conjugate gradients",
                               .choice = &ridge->solver, .choices = SOLVER_NAMES},
                              {"tolerance", "T",
                               "the iterative solver's residual, relative to the target",
                               .number = &ridge->tolerance, .range = {0, 1, true, true}},
                              {"max-iterations", "N", "of the iterative solver",
                               .count = &ridge->most_iterations, .range = BETWEEN(1, 1e9)},
                              {0}};
    tool_add_options(tool, options);
}

void add_machine_options(Tool *tool, MachineSettings *machine) {
    const Option options[] = {{"cost", "C", "the price of a unit of loss", .number = &machine->cost,
                               .range = POSITIVE, .takes_list = true},
                              {"tolerance", "T", "the largest violation of optimality to leave",
                               .number = &machine->tolerance, .range = POSITIVE},
                              {"cache", "MB", "the most memory for kernel rows",
                               .number = &machine->cache_megabytes, .range = POSITIVE},
                              {0}};
    tool_add_options(tool, options);
}
