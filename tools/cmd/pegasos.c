#include "model/pegasos.h"
#include "base/message.h"
#include "cli/linear_learner.h"

static double lambda = 1e-4;
static size_t epochs = 40;

static const Option OPTIONS[] = {{"lambda", "L", "the weight of the penalty", .number = &lambda,
                                  .range = POSITIVE, .takes_list = true},
                                 {"epochs", "N", "passes over the train rows", .count = &epochs,
                                  .range = BETWEEN(1, 1e6), .takes_list = true},
                                 {0}};

static Tool tool = {
    .name = "pegasos",
    .summary = "fit a linear SVM by stochastic sub-gradient steps",
    .description =
        "Lowers the objective of `linear --loss hinge` by steps of size 1/(lambda t) over shuffled "
        "rows. It nears the optimum only once lambda x rows x epochs is in the tens or more, and "
        "warns if a duality bound leaves it in doubt. The weights are the mean of the second half "
        "of the path, and the bias is the best one for them. Writes .pred.",
    .example = "kp synth blobs | kp pegasos --lambda 0.005 --epochs 60 | kp score",
    .groups = {OPTIONS}};

static Task task(void) {
    return (Task){.aim = AIM_CLASSES};
}

static void fit(const Data *data) {
    pegasos_fit(&linear_model, data, lambda, epochs, learner_seed);
}

static void review(const Survey *survey) {
    if (!warn_of_far_features(survey) && !warn_of_mixed_units(survey))
        warn_of_muted_features(survey, lambda);
    const double objective = linear_model.objective, bound = linear_model.lower_bound;
    if (objective > 2 * bound && objective > bound + 0.01)
        warn("the objective is %.3g, and the optimum may be as low as %.3g; "
             "raise --epochs or --lambda, or use linear --loss hinge",
             objective, bound);
}

int main(int argc, char **argv) {
    Learner learner = linear_learner();
    learner.task = task;
    learner.fit = fit;
    learner.review = review;
    return learner_main(&tool, &learner, argc, argv);
}
