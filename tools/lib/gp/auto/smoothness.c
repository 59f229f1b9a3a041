#include "gp/auto/smoothness.h"

#include "base/jobs.h"
#include "gp/auto/design.h"
#include "gp/auto/member.h"
#include "gp/auto/search.h"
#include "numeric/array.h"

enum { PILOT_ROWS = 150, ROUGH_STEPS = 30 };

static const double CLEARLY_LESS = 0.9;
static const double LITTLE_ERROR = 0.3, NEARLY_AS_LITTLE = 0.1; // in sds of the target

typedef struct {
    const TrainRows *train;
    RowList sample;
    size_t seed;
    double error[2]; // of the rough pilot, and of the smooth
} Pilots;

static void run_pilot(void *context, size_t is_smooth) {
    Pilots *pilots = context;
    const TrainRows *train = pilots->train;
    const RowList sample = pilots->sample;
    const DescentPlan plan = {.style = is_smooth ? STYLE_SMOOTH : STYLE_ROUGH,
                              .steps = is_smooth ? SMOOTH_STEPS / 2 : ROUGH_STEPS,
                              .batch_rows = PILOT_ROWS,
                              .looseness = 1,
                              .seed = pilots->seed};
    Member member = {.prior = learn_auto_prior(train, sample, plan)};
    Predictive left_out = {0};
    const Status status =
        member_fit(&member, train, sample, (PosteriorSizes){0}, sample, &left_out);
    double total = status.failed ? NAN : 0;
    for (size_t i = 0; !status.failed && i < sample.count; i++)
        total += train->search_weight[i] * square(train->y[i] - left_out.mean[i]);
    pilots->error[is_smooth] = sqrt(total / sum(train->search_weight, sample.count));
    predictive_free(&left_out);
    member_free(&member);
}

// The train rows are in a random order, so the first are a sample.
Smoothness judge_smoothness(const TrainRows *train, size_t seed) {
    if (train->classes || train->cluster)
        return (Smoothness){0};
    const size_t count = min_size(train->n, PILOT_ROWS);
    Pilots pilots = {
        .train = train, .sample = {.count = count, .rows = first_numbers(count)}, .seed = seed};
    parallel_for(run_pilot, &pilots, LENGTH(pilots.error), true);
    FREE(pilots.sample.rows);
    const double rough = pilots.error[0], smooth = pilots.error[1];
    return (Smoothness){.is_smoother = smooth < CLEARLY_LESS * rough,
                        .interpolates = smooth < LITTLE_ERROR &&
                                        smooth < rough + NEARLY_AS_LITTLE && has_factors(train)};
}
