#include "model/gp.h"
#include "base/message.h"
#include "cli/kernel_options.h"

static GpSettings settings = {.variance = 1, .noise = 0.1};
static bool latent;

static const Option OPTIONS[] = {
    {"noise", "V", "the noise variance, for a standardised target", .number = &settings.noise,
     .range = NOT_NEGATIVE, .takes_list = true},
    {"variance", "V", "the prior variance, likewise", .number = &settings.variance,
     .range = POSITIVE, .takes_list = true},
    {"fixed", NULL, "use the given hyper-parameters; otherwise they only start the search",
     .flag = &settings.fixed},
    {"ard", NULL, "learn a length scale for each feature", .flag = &settings.ard},
    {"classify", NULL, "two classes, by the Laplace approximation", .flag = &settings.classify},
    {"latent", NULL, "make .sd that of the function, without the noise", .flag = &latent,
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
    .example = "kp synth friedman | kp split | kp gp --kernel matern52 --ard | kp score",
    .groups = {KERNEL_OPTIONS, OPTIONS, SOLVER_OPTIONS}};

static Gp model;

static void warn_of_idle_lists(void) {
    static const char *const SEARCHED[] = {"noise",       "variance",    "gamma",
                                           "lengthscale", "gamma-scale", NULL};
    for (const char *const *name = SEARCHED; *name; name++)
        if (option_given(*name) && option_given(*name)->count > 1)
            warn("without --fixed, --%s only starts the search, so its list tunes nothing", *name);
}

static Task task(void) {
    kernel_check_options();
    options_exclude("ard", "fixed");
    options_exclude("classify", "noise");
    options_exclude("classify", "latent");
    options_exclude("classify", "solver");
    const Kernel kernel = chosen_kernel();
    if (settings.ard && !kernel_is_stationary(&kernel))
        fail_usage("--ard needs a stationary kernel: rbf or a matern");
    if (!settings.fixed)
        warn_of_idle_lists();
    return (Task){.aim = settings.classify ? AIM_CLASSES : AIM_VALUES};
}

static void fit(const Data *data) {
    Kernel kernel = chosen_kernel();
    if (!settings.fixed && !kernel_scale_is_given())
        kernel.gamma = NAN;
    settings.seed = learner_seed;
    settings.ridge = ridge_settings;
    gp_fit(&model, data, &kernel, &settings);
}

static void review(const Survey *survey) {
    if (settings.ard)
        warn_of_far_features(survey);
    else
        review_kernel(survey, !settings.fixed, false);
}

static Prediction predict(const double *x, size_t rows) {
    return gp_predict(&model, x, rows,
                      settings.mean_only ? GP_MEAN
                      : latent           ? GP_LATENT_SD
                                         : GP_OBSERVED_SD);
}

static void report(Report *report, const Schema *schema) {
    if (model.lengthscale)
        report_each(report, "lengthscale", schema->features, model.lengthscale, schema->p);
    else
        report_kernel(report, &model.mean.f.kernel);
    report_number(report, "variance", model.variance);
    if (!settings.classify) {
        report_number(report, "noise", model.noise);
        report_number(report, "lambda", model.noise / model.variance);
        report_solver(report, &model.mean);
    }
    if (model.blocks > 0) {
        report_number(report, "log_likelihood", model.log_likelihood);
        report_text(report, "log_likelihood_kind",
                    model.blocks > 1    ? "block-approximation"
                    : settings.classify ? "laplace"
                                        : "exact");
    }
    if (!settings.fixed) {
        report_count(report, "search_blocks", model.search_blocks);
        report_count(report, "evaluations", model.evaluations);
    }
}

// A flag that was saved holds when loading, and can also be given then.
static void store_switch(Archive *file, const char *name, bool *flag) {
    bool saved = *flag;
    store_flag(file, name, &saved);
    *flag |= saved;
}

static void store(Archive *file, const Schema *schema) {
    bool ard = model.lengthscale != NULL;
    store_switch(file, "mean-only", &settings.mean_only);
    store_switch(file, "latent", &latent);
    store_flag(file, "ard", &ard);
    if (ard) {
        store_numbers(file, "origin", &model.center, 1, schema->p);
        store_numbers(file, "lengthscale", &model.lengthscale, 1, schema->p);
    }
    store_number(file, "variance", &model.variance);
    store_expansion(file, &model.mean.f, schema->p, 1);
    archive_check(file, model.variance > 0 && model.mean.f.count > 0, "variance");
    if (schema->classes) {
        store_numbers(file, "curvature", &model.root, 1, model.mean.f.count);
        return;
    }
    store_number(file, "noise", &model.noise);
    store_number(file, "jitter", &model.mean.jitter);
    store_number(file, "target-sd", &model.target_sd);
}

static void release(void) {
    gp_free(&model);
}

int main(int argc, char **argv) {
    static const Learner LEARNER = {.task = task,
                                    .regresses = true,
                                    .prepare = kernel_prepare,
                                    .fit = fit,
                                    .review = review,
                                    .predict = predict,
                                    .report = report,
                                    .store = store,
                                    .release = release};
    return learner_main(&tool, &LEARNER, argc, argv);
}
