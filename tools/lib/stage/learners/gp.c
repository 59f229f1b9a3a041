#include "model/gp.h"
#include "stage/learner.h"
#include "stage/learners/kernel_options.h"
#include "stage/learners/learners.h"

enum { KERNEL_AUTO = NAMED_KERNELS };

static const char *const KERNELS[] = {
    [KERNEL_RBF] = "rbf",           [KERNEL_LINEAR] = "linear",
    [KERNEL_POLY] = "poly",         [KERNEL_MATERN12] = "matern12",
    [KERNEL_MATERN32] = "matern32", [KERNEL_MATERN52] = "matern52",
    [KERNEL_AUTO] = "auto",         NULL};
static const char *const LIKELIHOODS[] = {
    [LIKELIHOOD_GAUSSIAN] = "gaussian", [LIKELIHOOD_POISSON] = "poisson", NULL};

static const Option CHOICE[] = {{"--kernel", "KIND", KERNEL_HELP,
                                 .into = FIELD(GpSettings, kernel.kind), .choices = KERNELS,
                                 .otherwise = FIELD(GpSettings, kernel.expression)},
                                {0}};

static const Option OPTIONS[] = {
    {"--noise", "V", "the noise variance, for a standardised target",
     .into = FIELD(GpSettings, noise), .range = NOT_NEGATIVE, .takes_list = true},
    {"--variance", "V", "the prior variance, likewise", .into = FIELD(GpSettings, variance),
     .range = POSITIVE, .takes_list = true},
    {"--group-variance", "V", "with --fixed: that of each group's own effect, after split --group",
     .into = FIELD(GpSettings, nuisance.of[GROUP_VARIANCE]), .range = BETWEEN(0, 1e100),
     .takes_list = true},
    {"--dispersion", "D", "with --fixed: a count of mean m has the variance m + D m^2",
     .into = FIELD(GpSettings, nuisance.of[DISPERSION]), .range = BETWEEN(0, 1e100),
     .takes_list = true},
    {"--fixed", NULL, "use the given hyper-parameters; otherwise they only start the search",
     .into = FIELD(GpSettings, fixed)},
    {"--ard", NULL, "learn a length scale for each feature", .into = FIELD(GpSettings, ard)},
    {"--classify", NULL,
     "two classes, by the Laplace approximation; or any number, with --kernel auto",
     .into = FIELD(GpSettings, classify)},
    {"--likelihood", "NAME",
     "poisson is for counts, which may be overdispersed, and makes .pred the expected count",
     .into = FIELD(GpSettings, likelihood), .choices = LIKELIHOODS},
    {"--neighbors", "M",
     "for many rows: learn from each row's M nearest, and predict from 2M (Vecchia); try 30",
     .into = FIELD(GpSettings, neighbors), .range = BETWEEN(1, 1e9)},
    {"--effort", "N",
     "with --kernel auto: 2 takes about twice as long as 1, and 3 about five times",
     .into = FIELD(GpSettings, effort), .range = BETWEEN(1, 3)},
    {"--kernels-only", NULL, "with --kernel auto: stack no trees or networks with the GPs",
     .into = FIELD(GpSettings, kernels_only)},
    {"--terms", NULL, "write each term's part of the mean, as .term=1 and so on",
     .into = FIELD(GpSettings, writes_terms), .is_for_applying = true},
    {"--latent", NULL, "make .sd that of the function, without the noise",
     .into = FIELD(GpSettings, latent), .is_for_applying = true},
    {"--mean-only", NULL, "write no .sd or .prob, which on many rows is far quicker and smaller",
     .into = FIELD(GpSettings, mean_only), .is_for_applying = true},
    {0}};

static void warn_of_ineffective_lists(const Options *given) {
    static const char *const SEARCHED[] = {"--noise",       "--variance",    "--gamma",
                                           "--lengthscale", "--gamma-scale", NULL};
    for (const char *const *name = SEARCHED; *name; name++)
        if (option_given(given, *name) && option_given(given, *name)->count > 1)
            warn("without --fixed, %s only starts the search, so its list tunes nothing", *name);
}

static void check_auto(const Options *given) {
    static const char *const LEARNED[] = {
        "--gamma",     "--lengthscale", "--gamma-scale",    "--degree",
        "--coef0",     "--noise",       "--variance",       "--fixed",
        "--ard",       "--solver",      "--tolerance",      "--max-iterations",
        "--neighbors", "--terms",       "--group-variance", "--dispersion",
        NULL};
    const char *name = first_given(given, LEARNED);
    const Setting *folds = option_given(given, "--cv");
    if (folds && folds->values[0] == 0 && option_given(given, "--latent"))
        fail_usage("with --kernel auto, --cv loo has no latent sd; give a number of folds");
    if (name)
        fail_usage("--kernel auto sets itself up, and takes no %s", name);
}

static void check(const Options *given, void *settings) {
    static const char *const NOT_FOR_COUNTS[] = {"--noise", "--solver", "--latent", "--signed",
                                                 NULL};
    GpSettings *gp = settings;
    options_exclude(given, "--classify", "--latent");
    options_exclude(given, "--classify", "--likelihood");
    if (gp->likelihood == LIKELIHOOD_POISSON && first_given(given, NOT_FOR_COUNTS))
        fail_usage("--noise, --solver, --latent and --signed are not for --likelihood poisson");
    gp->is_auto = gp->kernel.kind == KERNEL_AUTO && !gp->kernel.expression;
    if (gp->is_auto) {
        check_auto(given);
        return;
    }
    if (option_given(given, "--weight") || option_given(given, "--balanced"))
        fail_usage("--weight and --balanced need --kernel auto");
    if (option_given(given, "--effort") || option_given(given, "--kernels-only"))
        fail_usage("--effort and --kernels-only need --kernel auto");
    check_kernel_options(given, &gp->kernel);
    options_exclude(given, "--ard", "--fixed");
    options_exclude(given, "--classify", "--noise");
    options_exclude(given, "--classify", "--solver");
    options_exclude(given, "--neighbors", "--solver");
    options_exclude(given, "--neighbors", "--terms");
    if (gp->ard && !leaf_traits(gp->kernel.kind)->is_stationary)
        fail_usage("--ard needs a stationary kernel: rbf or a matern");
    if (!gp->fixed &&
        (option_given(given, "--dispersion") || option_given(given, "--group-variance")))
        fail_usage("--dispersion and --group-variance need --fixed; without it they are learned");
    if (option_given(given, "--dispersion") && gp->likelihood != LIKELIHOOD_POISSON)
        fail_usage("--dispersion is for --likelihood poisson");
    if (!gp->fixed)
        warn_of_ineffective_lists(given);
}

const StageType GP_STAGE = {.tool = "gp",
                            .methods = &LEARNER_METHODS,
                            .model = &GP,
                            .defaults = &(const GpSettings)GP_DEFAULTS,
                            .options = {{CHOICE, 0},
                                        {KERNEL_OPTIONS, offsetof(GpSettings, kernel)},
                                        {OPTIONS, 0},
                                        {SOLVER_OPTIONS, offsetof(GpSettings, ridge)}},
                            .check = check};
