#include "model/gp.h"
#include "cli/kernel_options.h"
#include "cli/learner.h"

static GpSettings settings = GP_DEFAULTS;

static const Option OPTIONS[] = {
    {"noise", "V", "the noise variance, for a standardised target", .number = &settings.noise,
     .range = NOT_NEGATIVE, .takes_list = true},
    {"variance", "V", "the prior variance, likewise", .number = &settings.variance,
     .range = POSITIVE, .takes_list = true},
    {"fixed", NULL, "use the given hyper-parameters; otherwise they only start the search",
     .flag = &settings.fixed},
    {"ard", NULL, "learn a length scale for each feature", .flag = &settings.ard},
    {"classify", NULL, "two classes, by the Laplace approximation", .flag = &settings.classify},
    {"latent", NULL, "make .sd that of the function, without the noise", .flag = &settings.latent,
     .is_for_applying = true},
    {"mean-only", NULL, "write only .pred, which on many rows is far quicker and smaller",
     .flag = &settings.mean_only, .is_for_applying = true},
    {0}};

static Tool tool = {
    .name = "gp",
    .summary = "Gaussian process regression and classification",
    .description =
        "Writes the posterior mean as .pred, and the sd of a new observation as .sd; with "
        "--classify, .prob is the probability averaged over the posterior. Hyper-parameters "
        "maximise "
        "the marginal likelihood: exactly up to 3,000 train rows, and summed over neighbourhoods "
        "of "
        "rows beyond that. The fit itself is always exact.",
    .example = "kp synth friedman | kp split | kp gp --kernel matern52 --ard | kp score"};

static void warn_of_idle_lists(void) {
    static const char *const SEARCHED[] = {"noise",       "variance",    "gamma",
                                           "lengthscale", "gamma-scale", NULL};
    for (const char *const *name = SEARCHED; *name; name++)
        if (option_given(*name) && option_given(*name)->count > 1)
            warn("without --fixed, --%s only starts the search, so its list tunes nothing", *name);
}

static void check(void) {
    check_kernel_options(&settings.kernel);
    options_exclude("ard", "fixed");
    options_exclude("classify", "noise");
    options_exclude("classify", "latent");
    options_exclude("classify", "solver");
    if (settings.ard && !leaf_traits(settings.kernel.kind)->is_stationary)
        fail_usage("--ard needs a stationary kernel: rbf or a matern");
    if (!settings.fixed)
        warn_of_idle_lists();
}

int main(int argc, char **argv) {
    add_kernel_options(&tool, &settings.kernel);
    tool_add_options(&tool, OPTIONS);
    add_solver_options(&tool, &settings.ridge);
    return learner_main(&tool, &GP, &settings, check, argc, argv);
}
