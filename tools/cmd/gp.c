#include "model/gp.h"
#include "cli/kernel_options.h"
#include "cli/learner.h"

#include <string.h>

enum { AUTO = NAMED_KERNELS }; // the choice of --kernel after those

static GpSettings settings = GP_DEFAULTS;

static const char *const LIKELIHOODS[] = {
    [LIKELIHOOD_GAUSSIAN] = "gaussian", [LIKELIHOOD_POISSON] = "poisson", NULL};
static size_t neighbors = UNSET;

static const Option OPTIONS[] = {
    {"noise", "V", "the noise variance, for a standardised target", .number = &settings.noise,
     .range = NOT_NEGATIVE, .takes_list = true},
    {"variance", "V", "the prior variance, likewise", .number = &settings.variance,
     .range = POSITIVE, .takes_list = true},
    {"group-variance", "V", "with --fixed: that of each group's own effect, after split --group",
     .number = &settings.nuisance.of[GROUP_VARIANCE], .range = BETWEEN(0, 1e100),
     .takes_list = true},
    {"dispersion", "D", "with --fixed: a count of mean m has the variance m + D m^2",
     .number = &settings.nuisance.of[DISPERSION], .range = BETWEEN(0, 1e100), .takes_list = true},
    {"fixed", NULL, "use the given hyper-parameters; otherwise they only start the search",
     .flag = &settings.fixed},
    {"ard", NULL, "learn a length scale for each feature", .flag = &settings.ard},
    {"classify", NULL,
     "two classes, by the Laplace approximation; or any number, with --kernel auto",
     .flag = &settings.classify},
    {"likelihood", "NAME",
     "poisson is for counts, which may be overdispersed, and makes .pred the expected count",
     .choice = &settings.likelihood, .choices = LIKELIHOODS},
    {"neighbors", "M",
     "for many rows: learn from each row's M nearest, and predict from 2M (Vecchia); try 30",
     .count = &neighbors, .range = BETWEEN(1, 1e9)},
    {"terms", NULL, "write each term's part of the mean, as .term=1 and so on",
     .flag = &settings.writes_terms, .is_for_applying = true},
    {"latent", NULL, "make .sd that of the function, without the noise", .flag = &settings.latent,
     .is_for_applying = true},
    {"mean-only", NULL, "write no .sd or .prob, which on many rows is far quicker and smaller",
     .flag = &settings.mean_only, .is_for_applying = true},
    {0}};

static Tool tool = {.name = "gp",
                    .summary = "Gaussian process regression and classification",
                    .description =
                        "Writes the posterior mean as .pred, and the sd of a new observation as "
                        ".sd; with --classify, it writes probabilities. "
                        "--kernel auto is for ordinary tables, straight from `encode "
                        "--mark-missing`. It learns a warp and a relevance for each column, needs "
                        "no scaling or tuning, and takes weights and any number of classes. "
                        "With another kernel, hyper-parameters maximise the marginal likelihood: "
                        "exactly up to 3,000 train rows, and summed over neighbourhoods of rows "
                        "beyond that. The fit itself is then exact, unless there are --neighbors. "
                        "In an expression, = holds a setting and ~ starts the search there; each "
                        "term has a learned variance, and --report gives the fitted kernel.",
                    .example = "kp synth friedman | kp split | kp gp --kernel auto | kp score"};

static void warn_of_idle_lists(void) {
    static const char *const SEARCHED[] = {"noise",       "variance",    "gamma",
                                           "lengthscale", "gamma-scale", NULL};
    for (const char *const *name = SEARCHED; *name; name++)
        if (option_given(*name) && option_given(*name)->count > 1)
            warn("without --fixed, --%s only starts the search, so its list tunes nothing", *name);
}

static void check_auto(void) {
    static const char *const LEARNED[] = {
        "gamma",          "lengthscale",    "gamma-scale", "degree",    "coef0",
        "noise",          "variance",       "fixed",       "ard",       "solver",
        "tolerance",      "max-iterations", "likelihood",  "neighbors", "terms",
        "group-variance", "dispersion",     NULL};
    for (const char *const *name = LEARNED; *name; name++)
        if (option_given(*name))
            fail_usage("--kernel auto sets itself up, and takes no --%s", *name);
}

static void check(void) {
    options_exclude("classify", "latent");
    settings.is_auto = settings.kernel.kind == AUTO && !settings.kernel.expression;
    settings.neighbors = neighbors == UNSET ? 0 : neighbors;
    if (settings.is_auto) {
        check_auto();
        return;
    }
    if (option_given("weight") || option_given("balanced"))
        fail_usage("--weight and --balanced need --kernel auto");
    check_kernel_options(&settings.kernel);
    options_exclude("ard", "fixed");
    options_exclude("classify", "noise");
    options_exclude("classify", "solver");
    options_exclude("classify", "likelihood");
    options_exclude("neighbors", "solver");
    options_exclude("neighbors", "terms");
    if (settings.likelihood == LIKELIHOOD_POISSON &&
        (option_given("noise") || option_given("solver") || option_given("latent") ||
         option_given("signed")))
        fail_usage("--noise, --solver, --latent and --signed are not for --likelihood poisson");
    if (settings.ard && !leaf_traits(settings.kernel.kind)->is_stationary)
        fail_usage("--ard needs a stationary kernel: rbf or a matern");
    if (!settings.fixed && (option_given("dispersion") || option_given("group-variance")))
        fail_usage("--dispersion and --group-variance need --fixed; without it they are learned");
    if (option_given("dispersion") && settings.likelihood != LIKELIHOOD_POISSON)
        fail_usage("--dispersion is for --likelihood poisson");
    if (!settings.fixed)
        warn_of_idle_lists();
}

int main(int argc, char **argv) {
    const char *kinds[AUTO + 2] = {[AUTO] = "auto"};
    memcpy(kinds, KERNEL_NAMES, AUTO * sizeof *kinds);
    add_kernel_options(&tool, &settings.kernel, kinds);
    tool_add_options(&tool, OPTIONS);
    add_solver_options(&tool, &settings.ridge);
    return learner_main(&tool, &GP, &settings, check, argc, argv);
}
