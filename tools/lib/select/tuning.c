#include "select/tuning.h"

#include "base/jobs.h"
#include "base/memory.h"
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
    bool sweeps_side_by_side;
    size_t failures, first_failed;
    Status first_failure;
    void *cache;           // of the last line's sweep, if that holds the best candidate
    pthread_mutex_t mutex; // over the judging
} Tuner;

static double score_rows(const TuningPlan *plan, const double *predictions, const size_t *rows,
                         size_t count) {
    double *y = gather(plan->data->y, 1, rows, count), *pred = gather(predictions, 1, rows, count);
    double *weight = gather(plan->data->weight, 1, rows, count);
    Scored pooled = {.n = global_count(plan->data, count),
                     .classes = plan->labels,
                     .is_labeled = plan->labels > 2,
                     .are_counts = plan->data->are_counts,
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

// Returns whether the candidate took the lead. Its predictions then change places with the last
// leader's.
static bool judge(Tuner *tuner, size_t candidate, Status status, Prediction *held_out) {
    Tuning *tuning = tuner->tuning;
    const double *predictions = prediction_values(held_out);
    const Data *data = tuner->plan->data;
    if (!status.failed)
        prediction_offset(held_out, data->offset, data->n);
    const size_t faults = status.failed || !are_finite(tuner, predictions);
    const double score = global_count(data, faults) == 0 ? score_folds(tuner, predictions) : NAN;
    if (!isfinite(score)) {
        count_failure(tuner, candidate,
                      status.failed
                          ? status
                          : failure(STANDARDIZE_FIRST,
                                    "cross-validation gave predictions that are not finite"));
        return false;
    }
    tuning->scores[candidate] = score;
    if (!beats_the_best(tuner, candidate))
        return false;
    tuning->best = candidate;
    swap_predictions(&tuning->held_out, held_out);
    return true;
}

static void sweep_cache_free(const TuningPlan *plan, void **cache) {
    if (*cache && plan->type->path_solver->release)
        plan->type->path_solver->release(*cache);
    FREE(*cache);
    *cache = NULL;
}

// A line that takes the lead swaps its cache, which may be NULL, for the last leader's.
static void judge_line(Tuner *tuner, GridLine *line, Trial *trials, void **cache) {
    line->is_judged = true;
    mutex_lock(&tuner->mutex);
    bool leads = false;
    for (size_t k = 0; k < line->count; k++)
        leads |= judge(tuner, candidate_at(*line, k), trials[k].status, &trials[k].held_out);
    if (leads) {
        void *beaten = tuner->cache;
        tuner->cache = *cache;
        *cache = beaten;
    }
    mutex_unlock();
}

// Lists mostly rise, and a narrower kernel takes longer. So sweeps that run side by side are begun
// from the last, which leaves the short ones to fill the gaps.
static void sweep_line(void *context, size_t turn) {
    Tuner *tuner = context;
    const TuningPlan *plan = tuner->plan;
    const size_t last = tuner->line_count - 1;
    GridLine *line = &tuner->lines[tuner->sweeps_side_by_side ? last - turn : turn];
    const PathSolver *path_solver = plan->type->path_solver;
    progress("cross-validating", 0);
    void *cache = allocate(1, path_solver->cache_size), *settings = settings_of(plan, line->first);
    Prediction *out = NEW(Prediction, line->count);
    const bool is_swept = path_solver->sweep(settings, plan->data, plan->folds, line->values,
                                             line->count, out, cache);
    Trial *trials = trials_new(*line);
    for (size_t k = 0; k < line->count; k++)
        trials[k].held_out = out[k];
    if (turn < last || !path_solver->refit) // two caches might not fit in memory
        sweep_cache_free(plan, &cache);
    if (is_swept)
        judge_line(tuner, line, trials, &cache);
    sweep_cache_free(plan, &cache);
    trials_free(trials, *line);
    FREE(out);
    FREE(settings);
}

static void fit_line(void *context, size_t number) {
    Tuner *tuner = context;
    GridLine *line = &tuner->lines[number];
    if (line->is_judged)
        return;
    progress("cross-validating", 0);
    Trial *trials = trials_run(tuner->plan, *line);
    void *cache = NULL;
    judge_line(tuner, line, trials, &cache);
    sweep_cache_free(tuner->plan, &cache);
    trials_free(trials, *line);
}

// Or the number of axes, if there is none.
static size_t swept_axis(const TuningPlan *plan) {
    for (size_t a = 0; a < plan->grid.count; a++)
        if (plan->type->path_solver && plan->grid.axes[a].offset == plan->type->path_solver->offset)
            return a;
    return plan->grid.count;
}

static GridLine *lines_of(const TuningPlan *plan, size_t *count) {
    const Grid *grid = &plan->grid;
    const size_t axis = swept_axis(plan), size = grid_size(grid);
    GridLine line = {.count = 1};
    if (axis < grid->count)
        line = (GridLine){.count = grid->axes[axis].count,
                          .stride = grid_stride(grid, axis),
                          .values = grid->axes[axis].values};
    GridLine *lines = NEW(GridLine, size / line.count);
    for (*count = 0; line.first < size; line.first++)
        if (axis == grid->count || grid_position(grid, line.first, axis) == 0)
            lines[(*count)++] = line;
    return lines;
}

// The lines that no sweep settles are fitted in turn, so that their warnings come in order.
static void try_all(Tuner *tuner) {
    const TuningPlan *plan = tuner->plan;
    const PathSolver *path_solver = plan->type->path_solver;
    tuner->lines = lines_of(plan, &tuner->line_count);
    const Stretch whole = progress_stretch();
    if (path_solver && path_solver->sweep && !leaves_one_out(plan->folds)) {
        tuner->sweeps_side_by_side = path_solver->is_small &&
                                     path_solver->is_small(plan->settings, plan->data) &&
                                     tuner->line_count > (size_t)omp_get_max_threads();
        run_jobs(sweep_line, tuner, tuner->line_count, tuner->sweeps_side_by_side);
    }
    progress_narrow(whole, 0, 1);
    run_jobs(fit_line, tuner, tuner->line_count, false);
    FREE(tuner->lines);
}

// Resumed fits end near fresh ones, but the best's predictions must not depend on its rivals.
static bool needs_fresh_folds(const TuningPlan *plan, size_t best) {
    const size_t a = swept_axis(plan);
    if (!plan->wants_held_out || a == plan->grid.count || !plan->type->path_solver->warm_start)
        return false;
    return grid_value(&plan->grid, best, a) >
           smallest(plan->grid.axes[a].values, plan->grid.axes[a].count);
}

static void predict_afresh(const TuningPlan *plan, Tuning *tuning) {
    const GridLine line = {.first = tuning->best, .count = 1};
    Trial *trial = trials_run(plan, line);
    if (!trial->status.failed)
        swap_predictions(&tuning->held_out, &trial->held_out);
    trials_free(trial, line);
}

static Status fit_the_best(Tuner *tuner, Model *model) {
    const TuningPlan *plan = tuner->plan;
    const size_t size = grid_size(&plan->grid);
    if (tuner->failures == size)
        return tuner->first_failure;
    if (tuner->failures > 0)
        warn_with(
            tuner->first_failure.remedy,
            "%zu of the %zu combinations could not be fitted, and are passed over; the first: %s",
            tuner->failures, size, tuner->first_failure.cause);
    if (needs_fresh_folds(plan, tuner->tuning->best))
        predict_afresh(plan, tuner->tuning);
    void *best = settings_of(plan, tuner->tuning->best);
    *model = model_new(plan->type);
    const Status status =
        tuner->cache ? plan->type->path_solver->refit(best, plan->data, tuner->cache, model->state)
                     : plan->type->fit(best, plan->data, model->state);
    FREE(best);
    return status;
}

Status tune(const TuningPlan *plan, Tuning *tuning, Model *model) {
    *model = (Model){0};
    *tuning = (Tuning){.metric = cv_metric_name(plan->labels, plan->data->are_counts),
                       .scores = filled(grid_size(&plan->grid), NAN),
                       .best = SIZE_MAX};
    Tuner tuner = {.plan = plan,
                   .mutex = PTHREAD_MUTEX_INITIALIZER,
                   .tuning = tuning,
                   .held_out_rows = NEW(size_t, plan->data->n)};
    for (size_t i = 0; i < plan->data->n; i++)
        if (plan->folds->of_row[i] >= first_held_out_fold(plan->folds))
            tuner.held_out_rows[tuner.held_out_count++] = i;
    const double trials = (double)(grid_size(&plan->grid) * plan->folds->count);
    const Stretch whole = progress_stretch();
    progress_narrow(whole, 0, trials / (trials + 1));
    try_all(&tuner);
    progress_narrow(whole, trials / (trials + 1), 1);
    const Status status = fit_the_best(&tuner, model);
    sweep_cache_free(plan, &tuner.cache);
    FREE(tuner.held_out_rows);
    return status;
}

void tuning_free(Tuning *tuning) {
    FREE(tuning->scores);
    prediction_free(&tuning->held_out);
}
