#include "select/tuning.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/text.h"
#include "data/allreduce.h"
#include "eval/metrics.h"
#include "select/trials.h"

#include <omp.h>

typedef struct {
    const TuningPlan *plan;
    Tuning *tuning;
    size_t held_out_count, *held_out_rows; // all but those of a fold that is only fitted on
    GridLine *lines;
    size_t line_count;
    bool paths_side_by_side;
    size_t failures, first_failed;
    Status first_failure;
    Model *model;          // the best candidate's fit to all rows, if its trial had one
    pthread_mutex_t mutex; // over the scoring
} Tuner;

static double score_rows(const TuningPlan *plan, const double *predictions, const size_t *rows,
                         size_t count) {
    double *y = gather(plan->data->y, 1, rows, count), *pred = gather(predictions, 1, rows, count);
    double *weight = gather(plan->data->weight, 1, rows, count);
    Scored pooled = {.n = global_count(plan->data, count),
                     .classes = plan->labels,
                     .is_labeled = plan->labels > 2,
                     .are_counts = plan->data->are_counts,
                     .power = plan->data->power,
                     .y = global_values(plan->data, y, count),
                     .pred = global_values(plan->data, pred, count),
                     .weight = global_values(plan->data, weight, count)};
    const double score = cv_metric(&pooled);
    scored_free(&pooled);
    FREE(y);
    FREE(pred);
    FREE(weight);
    return score;
}

// The mean over the folds that have a score. If no fold holds both classes, as when each is one
// row, the AUC is that of all rows together.
static double score_folds(const Tuner *tuner, const double *predictions) {
    const TuningPlan *plan = tuner->plan;
    const Folds *folds = plan->folds;
    double total = 0, scored = 0;
    for (size_t fold = first_held_out_fold(folds); fold < folds->count; fold++) {
        size_t count = 0, *rows = fold_rows(folds, plan->data->n, fold, true, &count);
        const double score = score_rows(plan, predictions, rows, count);
        total += isnan(score) ? 0 : score;
        scored += !isnan(score);
        FREE(rows);
    }
    return scored > 0 ? total / scored
                      : score_rows(plan, predictions, tuner->held_out_rows, tuner->held_out_count);
}

static bool are_finite(const Tuner *tuner, const double *predictions) {
    for (size_t k = 0; k < tuner->held_out_count; k++)
        if (!isfinite(predictions[tuner->held_out_rows[k]]))
            return false;
    return true;
}

// Of equal scores, the earliest candidate's is the best.
static bool beats_the_best(const Tuner *tuner, size_t candidate) {
    const Tuning *tuning = tuner->tuning;
    if (tuning->best == SIZE_MAX)
        return true;
    const double gain = tuning->scores[candidate] - tuning->scores[tuning->best];
    if (gain == 0)
        return candidate < tuning->best;
    return tuner->plan->labels ? gain > 0 : gain < 0;
}

static void count_failure(Tuner *tuner, size_t candidate, Status status) {
    if (tuner->failures++ > 0 && tuner->first_failed < candidate)
        return;
    tuner->first_failed = candidate;
    tuner->first_failure = status;
}

static void swap_predictions(Prediction *a, Prediction *b) {
    const Prediction first = *a;
    *a = *b;
    *b = first;
}

// Scores a candidate. If it is the best so far, the tuner takes its predictions and its model, and
// leaves those of the last best in the trial.
static void score_trial(Tuner *tuner, size_t candidate, Trial *trial) {
    Tuning *tuning = tuner->tuning;
    const Data *data = tuner->plan->data;
    const double *predictions = prediction_values(&trial->held_out);
    if (!trial->status.failed)
        prediction_offset(&trial->held_out, data->offset, data->n);
    const size_t faults = trial->status.failed || !are_finite(tuner, predictions);
    const double score = global_count(data, faults) == 0 ? score_folds(tuner, predictions) : NAN;
    if (!isfinite(score)) {
        const Status overflow =
            failure(STANDARDIZE_FIRST, "cross-validation gave predictions that are not finite");
        count_failure(tuner, candidate, trial->status.failed ? trial->status : overflow);
        return;
    }
    tuning->scores[candidate] = score;
    if (!beats_the_best(tuner, candidate))
        return;
    tuning->best = candidate;
    swap_predictions(&tuning->held_out, &trial->held_out);
    const Model beaten = *tuner->model;
    *tuner->model = trial->full_fit;
    trial->full_fit = beaten;
}

static void score_line(Tuner *tuner, GridLine *line, Trial *trials) {
    line->is_scored = true;
    mutex_lock(&tuner->mutex);
    for (size_t k = 0; k < line->count; k++)
        score_trial(tuner, candidate_at(*line, k), &trials[k]);
    mutex_unlock();
}

// Lists mostly rise, and a narrower kernel takes longer. So paths that run side by side are begun
// from the last, which leaves the short ones to fill the gaps.
static void solve_path(void *context, size_t turn) {
    Tuner *tuner = context;
    const TuningPlan *plan = tuner->plan;
    GridLine *line = &tuner->lines[tuner->paths_side_by_side ? tuner->line_count - 1 - turn : turn];
    progress("cross-validating", 0);
    void *settings = settings_of(plan, line->first);
    Trial *trials = trials_new(*line);
    if (plan->type->path_solver->cross_validate(settings, plan->data, plan->folds, line->values,
                                                line->count, trials))
        score_line(tuner, line, trials);
    trials_free(trials, *line);
    FREE(settings);
}

static void fit_line(void *context, size_t number) {
    Tuner *tuner = context;
    GridLine *line = &tuner->lines[number];
    if (line->is_scored)
        return;
    progress("cross-validating", 0);
    Trial *trials = trials_run(tuner->plan, *line);
    score_line(tuner, line, trials);
    trials_free(trials, *line);
}

// The axis of the setting that the model has a path for, or ABSENT.
static size_t path_axis(const TuningPlan *plan) {
    for (size_t a = 0; a < plan->grid.count; a++)
        if (plan->type->path_solver && plan->grid.axes[a].offset == plan->type->path_solver->offset)
            return a;
    return ABSENT;
}

static GridLine *lines_of(const TuningPlan *plan, size_t *count) {
    const Grid *grid = &plan->grid;
    const size_t axis = path_axis(plan), size = grid_size(grid);
    GridLine line = {.count = 1};
    if (axis != ABSENT)
        line = (GridLine){.count = grid->axes[axis].count,
                          .stride = grid_stride(grid, axis),
                          .values = grid->axes[axis].values};
    GridLine *lines = NEW(GridLine, size / line.count);
    for (*count = 0; line.first < size; line.first++)
        if (axis == ABSENT || grid_position(grid, line.first, axis) == 0)
            lines[(*count)++] = line;
    return lines;
}

// The lines that no path has scored are fitted in turn, so that their warnings come in order.
static void try_all(Tuner *tuner) {
    const TuningPlan *plan = tuner->plan;
    const PathSolver *path_solver = plan->type->path_solver;
    tuner->lines = lines_of(plan, &tuner->line_count);
    const Stretch whole = progress_stretch();
    if (path_solver && path_solver->cross_validate && !leaves_one_out(plan->folds)) {
        tuner->paths_side_by_side = path_solver->is_small &&
                                    path_solver->is_small(plan->settings, plan->data) &&
                                    tuner->line_count > (size_t)omp_get_max_threads();
        run_jobs(solve_path, tuner, tuner->line_count, tuner->paths_side_by_side);
    }
    progress_narrow(whole, 0, 1);
    run_jobs(fit_line, tuner, tuner->line_count, false);
    FREE(tuner->lines);
}

// A path ends near where a cold start does, but the best candidate's predictions must not depend
// on the rest of the grid.
static bool needs_cold_start(const TuningPlan *plan) {
    const size_t a = path_axis(plan);
    return plan->wants_held_out && a != ABSENT && plan->type->path_solver->warm_start &&
           plan->grid.axes[a].count > 1;
}

static Status predict_from_cold_start(const TuningPlan *plan, Tuning *tuning) {
    const GridLine line = {.first = tuning->best, .count = 1};
    Trial *trial = trials_run(plan, line);
    const Status status = trial->status;
    swap_predictions(&tuning->held_out, &trial->held_out);
    trials_free(trial, line);
    return status;
}

static Status fit_the_best(Tuner *tuner) {
    const TuningPlan *plan = tuner->plan;
    const size_t size = grid_size(&plan->grid);
    if (tuner->failures == size)
        return tuner->first_failure;
    if (tuner->failures > 0)
        warn_with(
            tuner->first_failure.remedy,
            "%zu of the %zu combinations could not be fitted, and are passed over; the first: %s",
            tuner->failures, size, tuner->first_failure.cause);
    Status status = needs_cold_start(plan) ? predict_from_cold_start(plan, tuner->tuning) : SUCCESS;
    if (status.failed || tuner->model->state)
        return status;
    void *best = settings_of(plan, tuner->tuning->best);
    status = model_fit(plan->type, best, plan->data, tuner->model);
    FREE(best);
    return status;
}

Status tune(const TuningPlan *plan, Tuning *tuning, Model *model) {
    *model = (Model){0};
    *tuning = (Tuning){.metric = cv_metric_name(plan->labels, plan->data->are_counts),
                       .scores = filled(grid_size(&plan->grid), NAN),
                       .best = SIZE_MAX};
    Tuner tuner = {.plan = plan,
                   .tuning = tuning,
                   .model = model,
                   .mutex = PTHREAD_MUTEX_INITIALIZER,
                   .held_out_rows = NEW(size_t, plan->data->n)};
    for (size_t i = 0; i < plan->data->n; i++)
        if (plan->folds->of_row[i] >= first_held_out_fold(plan->folds))
            tuner.held_out_rows[tuner.held_out_count++] = i;
    const double trials = (double)(grid_size(&plan->grid) * plan->folds->count);
    const Stretch whole = progress_stretch();
    progress_narrow(whole, 0, trials / (trials + 1));
    try_all(&tuner);
    progress_narrow(whole, trials / (trials + 1), 1);
    const Status status = fit_the_best(&tuner);
    FREE(tuner.held_out_rows);
    return status;
}

void tuning_free(Tuning *tuning) {
    FREE(tuning->scores);
    prediction_free(&tuning->held_out);
}
