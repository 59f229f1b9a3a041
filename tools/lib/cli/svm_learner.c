#include "cli/svm_learner.h"

#include "base/memory.h"
#include "base/message.h"

SvmSettings svm_settings = {.cost = 1, .epsilon = 0.1, .tolerance = 1e-3, .cache_megabytes = 800};
static Svm model;

const Option SVM_OPTIONS[] = {{"cost", "C", "the price of a unit of loss",
                               .number = &svm_settings.cost, .range = POSITIVE, .takes_list = true},
                              {"tolerance", "T", "the largest violation of optimality to leave",
                               .number = &svm_settings.tolerance, .range = POSITIVE},
                              {"cache", "MB", "the most memory for kernel rows",
                               .number = &svm_settings.cache_megabytes, .range = POSITIVE},
                              {0}};

static Task classifying(void) {
    kernel_check_options();
    return (Task){AIM_CLASSES, .takes_many_classes = true};
}

static Task regressing(void) {
    kernel_check_options();
    return (Task){.aim = AIM_VALUES};
}

static void fit(const Data *data) {
    const Kernel kernel = chosen_kernel();
    svm_fit(&model, data, &kernel, &svm_settings);
}

// The cost, ε and the tolerance are in the target's units.
static void review_target_scale(const Survey *survey) {
    const double sd = survey->target.near.sd;
    if (sd == 0)
        return;
    if (svm_settings.epsilon > sd)
        warn("--epsilon %g is wider than the target's sd, %.3g, so most errors cost nothing; lower "
             "it, and --cost and --tolerance with it",
             svm_settings.epsilon, sd);
    else if (svm_settings.tolerance > sd / 20)
        warn("--tolerance %g is coarse beside the target's sd, %.3g, so the fit stops early; lower "
             "it",
             svm_settings.tolerance, sd);
    else if (svm_settings.cost < sd / 30)
        warn("--cost %g is small beside the target's sd, %.3g, so the fit may be too flat; raise "
             "it, and --epsilon with it",
             svm_settings.cost, sd);
}

static void review(const Survey *survey) {
    review_kernel(survey, false, true);
    warn_of_weight_scale(survey, "cost");
    if (survey->data->classes == 0)
        review_target_scale(survey);
}

static Prediction predict(const double *x, size_t rows) {
    return svm_predict(&model, x, rows);
}

static void report(Report *report, const Schema *schema) {
    report_kernel(report, &model.parts->kernel);
    report_number(report, "cost", svm_settings.cost);
    if (schema->classes == 0)
        report_number(report, "epsilon", svm_settings.epsilon);
    report_number(report, "objective", model.objective);
    report_count(report, "support_vectors", model.support_vectors);
    report_count(report, "iterations", model.iterations);
    if (model.part_count == 1)
        report_number(report, "bias", svm_bias(&model));
}

static void store(Archive *file, const Schema *schema) {
    if (file->is_loading) {
        model.part_count = schema->classes > 2 ? schema->classes : 1;
        model.parts = NEW(Expansion, model.part_count);
    }
    for (size_t c = 0; c < model.part_count; c++)
        store_expansion(file, &model.parts[c], schema->p, max_size(model.part_count - 1, 1));
}

static void release(void) {
    svm_free(&model);
}

Learner svm_learner(bool regresses) {
    return (Learner){.task = regresses ? regressing : classifying,
                     .regresses = regresses,
                     .takes_weights = true,
                     .prepare = kernel_prepare,
                     .fit = fit,
                     .review = review,
                     .predict = predict,
                     .report = report,
                     .store = store,
                     .release = release};
}
