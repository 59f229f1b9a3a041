#include "cli/kernel_options.h"
#include "numeric/array.h"
#include "solve/nystrom.h"

static size_t centers = UNSET;

static const Option OPTIONS[] = {
    {"lambda", "L", "the ridge added to the kernel matrix's diagonal",
     .number = &ridge_settings.lambda, .range = NOT_NEGATIVE, .takes_list = true},
    {"no-center", NULL, "do not centre the target on its train mean",
     .flag = &ridge_settings.no_center},
    {"centers", "M",
     "approximate the fit on this many random train rows (Nystrom), for tables too "
     "long for an exact one",
     .count = &centers, .range = BETWEEN(1, 1e9), .takes_list = true},
    {0}};

static Tool tool = {
    .name = "krr",
    .summary = "kernel ridge regression, exact or on a million rows",
    .description = "Solves (K + lambda I) alpha = y - mean and writes .pred. Past 3,000 train rows "
                   "it iterates instead of factoring, and never stores K. In an MPI build, it "
                   "shares the rows of --input among the ranks that mpirun starts.",
    .example =
        "kp synth friedman | kp split | kp standardize | kp krr --lambda 0.01,0.1,1 | kp score",
    .groups = {KERNEL_OPTIONS, OPTIONS, SOLVER_OPTIONS}};

static Ridge model;

// The last sweep's sums over the train rows, which the final fit need not take again.
static Nystrom nystrom;
static size_t swept_centers;

static Task task(void) {
    kernel_check_options();
    options_exclude("centers", "solver");
    return (Task){.aim = AIM_VALUES};
}

static bool can_reuse_sums(const Kernel *kernel) {
    const Kernel *swept = &nystrom.kernel;
    return nystrom.sums.at && swept_centers == centers && swept->gamma == kernel->gamma &&
           swept->degree == kernel->degree && swept->coef0 == kernel->coef0;
}

static void fit(const Data *data) {
    const Kernel kernel = chosen_kernel();
    if (centers == UNSET) {
        ridge_fit(&model, data, &kernel, &ridge_settings);
        return;
    }
    if (!can_reuse_sums(&kernel)) {
        nystrom_free(&nystrom);
        nystrom_start(&nystrom, data, &kernel, centers, learner_seed, ridge_settings.lambda);
        nystrom_accumulate(&nystrom, data);
    }
    model = (Ridge){.f = nystrom_solve(&nystrom, ridge_settings.lambda, ridge_settings.no_center)};
    nystrom_free(&nystrom);
}

static bool sweep(const Data *data, const Folds *folds, const double *values, size_t count,
                  double *out) {
    const Kernel kernel = chosen_kernel();
    const double *lambda = values ? values : &ridge_settings.lambda;
    if (centers == UNSET)
        return ridge_sweep(data, folds, &kernel, &ridge_settings, lambda, count, out);
    nystrom_free(&nystrom);
    nystrom_start(&nystrom, data, &kernel, centers, learner_seed, smallest(lambda, count));
    nystrom_sweep(&nystrom, data, folds, ridge_settings.no_center, lambda, count, out);
    swept_centers = centers;
    return true;
}

static void review(const Survey *survey) {
    review_kernel(survey, false, false);
    warn_of_weight_scale(survey, "lambda");
}

static Prediction predict(const double *x, size_t rows) {
    return (Prediction){.pred = expansion_predict(&model.f, x, rows)};
}

static void report(Report *report, const Schema *schema) {
    (void)schema;
    report_kernel(report, &model.f.kernel);
    report_number(report, "lambda", ridge_settings.lambda);
    if (centers == UNSET)
        report_solver(report, &model);
    else
        report_count(report, "centers_kept", model.f.count);
}

static void store(Archive *file, const Schema *schema) {
    store_expansion(file, &model.f, schema->p, 1);
}

static void release(void) {
    ridge_free(&model);
}

int main(int argc, char **argv) {
    static const Learner LEARNER = {.task = task,
                                    .regresses = true,
                                    .takes_weights = true,
                                    .runs_on_ranks = true,
                                    .prepare = kernel_prepare,
                                    .fit = fit,
                                    .review = review,
                                    .predict = predict,
                                    .report = report,
                                    .store = store,
                                    .release = release,
                                    .swept = "lambda",
                                    .sweep = sweep};
    return learner_main(&tool, &LEARNER, argc, argv);
}
