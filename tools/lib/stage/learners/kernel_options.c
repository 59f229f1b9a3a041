#include "stage/learners/kernel_options.h"

#include "kernel/expression.h"

const char KERNEL_HELP[] =
    "the kernel. Or an expression of +, * and brackets over rbf, matern12, matern32, matern52, rq, "
    "periodic, linear, poly and constant, each with its columns and settings, as in "
    "'rbf(date, length=50) + periodic(date, period=1)'";

const Option KERNEL_CHOICE[] = {{"--kernel", "KIND", KERNEL_HELP,
                                 .into = FIELD(KernelSettings, kind), .choices = KERNEL_NAMES,
                                 .otherwise = FIELD(KernelSettings, expression)},
                                {0}};

const Option KERNEL_OPTIONS[] = {
    {"--gamma", "G",
     "the kernel's inverse squared width (default 1/(features x the variance of all train "
     "feature values))",
     .into = FIELD(KernelSettings, gamma), .range = POSITIVE, .takes_list = true},
    {"--lengthscale", "L", "the same as --gamma 1/(2L^2)",
     .into = FIELD(KernelSettings, lengthscale), .range = BETWEEN(1e-150, 1e150),
     .takes_list = true},
    {"--gamma-scale", "F", "gamma as a multiple of its default (default 1)",
     .into = FIELD(KernelSettings, gamma_scale), .range = BETWEEN(1e-9, 1e9), .takes_list = true},
    {"--degree", "D", "of the poly kernel, (gamma x.z + coef0)^D",
     .into = FIELD(KernelSettings, degree), .range = BETWEEN(1, HIGHEST_DEGREE),
     .takes_list = true},
    {"--coef0", "C", "of the poly kernel", .into = FIELD(KernelSettings, coef0),
     .range = NOT_NEGATIVE, .takes_list = true},
    {0}};

const Option SOLVER_OPTIONS[] = {
    {"--solver", "NAME", "Cholesky, or preconditioned conjugate gradients",
     .into = FIELD(RidgeSettings, solver), .choices = SOLVER_NAMES},
    {"--tolerance", "T", "the iterative solver's residual, relative to the target",
     .into = FIELD(RidgeSettings, tolerance), .range = {0, 1, true, true}},
    {"--max-iterations", "N", "of the iterative solver",
     .into = FIELD(RidgeSettings, most_iterations), .range = BETWEEN(1, 1e9)},
    {0}};

static void check_expression(const Options *given, const char *text) {
    static const char *const FOR_NAMED_KERNELS[] = {
        "--gamma", "--lengthscale", "--gamma-scale", "--degree", "--coef0", "--variance", NULL};
    Expression expression;
    const Status status = expression_parse(text, &(Vocabulary){0}, &expression);
    expression_free(&expression);
    if (status.failed)
        fail_usage("%s", status.cause);
    const char *name = first_given(given, FOR_NAMED_KERNELS);
    if (name)
        fail_usage("%s is for a named kernel; an expression has its settings inside it", name);
}

void check_kernel_options(const Options *given, const KernelSettings *kernel) {
    if (kernel->expression)
        check_expression(given, kernel->expression);
    options_exclude(given, "--gamma", "--lengthscale");
    options_exclude(given, "--gamma", "--gamma-scale");
    options_exclude(given, "--lengthscale", "--gamma-scale");
    if (!leaf_traits(kernel->kind)->has_degree &&
        (option_given(given, "--degree") || option_given(given, "--coef0")))
        fail_usage("--degree and --coef0 are for --kernel poly");
}
