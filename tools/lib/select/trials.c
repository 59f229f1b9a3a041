#include "select/trials.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"

Trial *trials_new(GridLine line) {
    Trial *trials = NEW(Trial, line.count);
    for (size_t k = 0; k < line.count; k++)
        trials[k].failed_fold = SIZE_MAX;
    return trials;
}

void trials_free(Trial *trials, GridLine line) {
    for (size_t k = 0; k < line.count; k++) {
        prediction_free(&trials[k].held_out);
        model_free(&trials[k].full_fit);
    }
    FREE(trials);
}

// A line's candidates are fitted to each fold in turn, in rising order.
typedef struct {
    const TuningPlan *plan;
    GridLine line;
    size_t *order;
    Trial *trials;
    pthread_mutex_t *mutex; // over the trials
} Fits;

void *settings_of(const TuningPlan *plan, size_t candidate) {
    void *settings = duplicate(plan->settings, 1, plan->type->settings_size);
    grid_apply(&plan->grid, candidate, settings);
    return settings;
}

// `last` is empty, or the latest model of this line and fold, and is replaced on success. A fit
// that fails from a warm start may still succeed from a cold one.
static Status fit_next(const TuningPlan *plan, size_t candidate, const Data *data, Model *last) {
    const PathSolver *path = plan->type->path_solver;
    const bool is_warm = path && path->warm_start && last->state;
    void *settings = settings_of(plan, candidate);
    Model next = model_new(plan->type);
    Status status = is_warm ? path->warm_start(settings, data, last->state, next.state) : SUCCESS;
    if (!is_warm)
        model_free(last);
    if (!is_warm || status.failed) {
        model_free(&next);
        status = model_fit(plan->type, settings, data, &next);
    }
    model_free(status.failed ? &next : last);
    if (!status.failed)
        *last = next;
    FREE(settings);
    return status;
}

static void try_on_fold(const Fits *fits, size_t k, size_t fold, const FoldSplit *split,
                        Model *model) {
    Trial *trial = &fits->trials[k];
    mutex_lock(fits->mutex);
    const bool is_wanted = fold < trial->failed_fold;
    mutex_unlock();
    if (!is_wanted)
        return;
    progress("cross-validating", 0);
    const Stretch whole = progress_stretch();
    progress_narrow(whole, 0, FITTING_SHARE);
    const Status status = fit_next(fits->plan, candidate_at(fits->line, k), &split->fitted, model);
    progress_narrow(whole, FITTING_SHARE, 1);
    Prediction prediction = {0};
    if (!status.failed)
        prediction = model_predict(model, split->held_out.x, split->held_out.n);
    mutex_lock(fits->mutex);
    if (!status.failed) {
        prediction_place(&prediction, split->held_out_rows, split->held_out.n, &trial->held_out,
                         fits->plan->data->n);
    } else if (fold < trial->failed_fold) {
        trial->status = status;
        trial->failed_fold = fold;
    }
    mutex_unlock();
    prediction_free(&prediction);
}

static void predict_fold(void *context, size_t turn) {
    const Fits *fits = context;
    const size_t fold = first_held_out_fold(fits->plan->folds) + turn;
    FoldSplit split = fold_split(fits->plan->data, fits->plan->folds, fold);
    Model model = {0};
    const Stretch whole = progress_stretch();
    for (size_t step = 0; step < fits->line.count; step++) {
        progress_part(whole, step, fits->line.count);
        try_on_fold(fits, fits->order[step], fold, &split, &model);
    }
    model_free(&model);
    fold_split_free(&split);
}

static void fit_folds(const TuningPlan *plan, GridLine line, Trial *trials) {
    const ModelType *type = plan->type;
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    Fits fits = {.plan = plan,
                 .line = line,
                 .order = line.values ? sort_order(line.values, line.count) : first_numbers(1),
                 .trials = trials,
                 .mutex = &mutex};
    void *settings = settings_of(plan, candidate_at(line, fits.order[line.count - 1]));
    const bool is_side_by_side =
        type->runs_side_by_side && type->runs_side_by_side(settings, plan->data);
    FREE(settings);
    run_jobs(predict_fold, &fits, plan->folds->count - first_held_out_fold(plan->folds),
             is_side_by_side);
    FREE(fits.order);
}

static void leave_rows_out(const TuningPlan *plan, GridLine line, Trial *trials) {
    const Stretch whole = progress_stretch();
    for (size_t k = 0; k < line.count; k++) {
        progress_part(whole, k, line.count);
        void *settings = settings_of(plan, candidate_at(line, k));
        trials[k].status = plan->type->leave_out(settings, plan->data, trials + k);
        FREE(settings);
    }
}

Trial *trials_run(const TuningPlan *plan, GridLine line) {
    Trial *trials = trials_new(line);
    if (leaves_one_out(plan->folds))
        leave_rows_out(plan, line, trials);
    else
        fit_folds(plan, line, trials);
    return trials;
}
