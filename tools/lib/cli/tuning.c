#include "cli/tuning.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "eval/metrics.h"
#include "numeric/array.h"
#include "numeric/team.h"

enum { MOST_AXES = 16, MOST_CANDIDATES = 100000 };

// Candidates are numbered with the last axis changing fastest.
typedef struct {
    const Given *axes[MOST_AXES];
    size_t strides[MOST_AXES];
    size_t count, candidates;
} Grid;

static Grid grid_of(const Tool *tool) {
    Grid grid = {.candidates = 1};
    OptionCursor cursor = {0};
    for (const Option *option = NULL; (option = option_next(tool, &cursor));) {
        const Given *given = option_given(option->name);
        if (given && given->values && given->count > 1)
            grid.axes[grid.count++] = given;
    }
    for (size_t a = grid.count; a-- > 0;) {
        grid.strides[a] = grid.candidates;
        grid.candidates *= grid.axes[a]->count;
        if (grid.candidates > MOST_CANDIDATES)
            fail_usage("the lists make more than %d combinations; shorten them", MOST_CANDIDATES);
    }
    return grid;
}

bool tuning_is_wanted(const Tool *tool) {
    return grid_of(tool).count > 0;
}

static size_t position(const Grid *grid, size_t candidate, size_t axis) {
    return candidate / grid->strides[axis] % grid->axes[axis]->count;
}

static double value_at(const Grid *grid, size_t candidate, size_t axis) {
    return grid->axes[axis]->values[position(grid, candidate, axis)];
}

static void select_candidate(const Grid *grid, size_t candidate) {
    for (size_t a = 0; a < grid->count; a++)
        option_set(grid->axes[a]->option, value_at(grid, candidate, a));
}

typedef struct {
    const Learner *learner;
    const Training *training;
    const Folds *folds;
    Grid grid;
    double *scores;
    size_t best;
    double *best_predictions;
} Search;

static void predict_out_of_fold(const Search *search, double *out) {
    for (size_t fold = 0; fold < search->folds->count; fold++) {
        FoldSplit split = fold_split(&search->training->data, search->folds, fold);
        search->learner->fit(&split.fitted);
        fold_record(&split, search->learner->predict(split.held_out.x, split.held_out.n), out);
        search->learner->release();
        fold_split_free(&split);
    }
}

static double score_rows(const Training *training, const double *predictions, const size_t *rows,
                         size_t count) {
    const size_t labels = training->label_count;
    const Scored all = {.classes = labels,
                        .is_labeled = labels > 2,
                        .y = training->data.y,
                        .pred = (double *)predictions};
    Scored own = scored_subset(&all, rows, count), pooled = own;
    const Span share = team_place(count);
    pooled.n = share.total;
    pooled.y = team_gather(own.y, 1, share);
    pooled.pred = team_gather(own.pred, 1, share);
    const double score = (labels == 0   ? metric_rmse
                          : labels == 2 ? metric_auc
                                        : metric_accuracy)(&pooled);
    scored_free(&own);
    scored_free(&pooled);
    return score;
}

// The mean over the folds that have a score. If no fold holds both classes, as when each is one
// row, the AUC is that of all rows together.
static double score_folds(const Search *search, const double *predictions) {
    const size_t n = search->training->data.n;
    double total = 0, scored = 0;
    for (size_t fold = 0; fold <= search->folds->count; fold++) {
        const bool is_one_fold = fold < search->folds->count;
        if (!is_one_fold && scored > 0)
            break;
        size_t count = 0, *rows = fold_rows(search->folds, n, fold, is_one_fold, &count);
        const double score = score_rows(search->training, predictions, rows, count);
        total += isnan(score) ? 0 : score;
        scored += !isnan(score);
        free(rows);
    }
    return total / scored;
}

static void judge(Search *search, size_t candidate, const double *predictions) {
    const double score = search->scores[candidate] = score_folds(search, predictions);
    if (!isfinite(score))
        fail("cross-validation gave predictions that are not finite; run standardize first");
    const double lead =
        (score - search->scores[search->best]) * (search->training->label_count ? 1 : -1);
    if (candidate == 0 || lead > 0 || (lead == 0 && candidate < search->best)) {
        search->best = candidate;
        memcpy(search->best_predictions, predictions, search->training->data.n * sizeof(double));
    }
}

// Tries the candidates that differ from `first` only along the swept axis, if there is one.
static void try_line(Search *search, size_t first, const Given *swept, size_t stride) {
    const Learner *learner = search->learner;
    const Data *data = &search->training->data;
    const size_t count = swept ? swept->count : 1;
    double *out = NEW(double, count * data->n);
    select_candidate(&search->grid, first);
    const bool is_shared =
        learner->sweep &&
        learner->sweep(data, search->folds, swept ? swept->values : NULL, count, out);
    for (size_t k = 0; k < count; k++) {
        select_candidate(&search->grid, first + k * stride);
        if (!is_shared)
            predict_out_of_fold(search, out + k * data->n);
        judge(search, first + k * stride, out + k * data->n);
    }
    free(out);
}

static void write_grid(FILE *file, const Search *search, const char *metric) {
    const Grid *grid = &search->grid;
    for (size_t a = 0; a < grid->count; a++)
        fprintf(file, "%s\t", grid->axes[a]->option->name);
    fprintf(file, "%s\n", metric);
    for (size_t candidate = 0; candidate < grid->candidates; candidate++)
        for (size_t a = 0; a <= grid->count; a++) {
            char text[NUMBER_TEXT];
            number_print(a < grid->count ? value_at(grid, candidate, a) : search->scores[candidate],
                         text);
            fprintf(file, "%s%c", text, a < grid->count ? '\t' : '\n');
        }
}

static bool makes_a_difference(const Search *search, size_t axis) {
    const Grid *grid = &search->grid;
    for (size_t candidate = 0; candidate < grid->candidates; candidate++) {
        const size_t first = candidate - position(grid, candidate, axis) * grid->strides[axis];
        if (fabs(search->scores[candidate] - search->scores[first]) >
            1e-12 * fabs(search->scores[first]))
            return true;
    }
    return false;
}

static void review_axis(const Search *search, size_t axis) {
    const Given *list = search->grid.axes[axis];
    const Option *option = list->option;
    const double best = value_at(&search->grid, search->best, axis);
    const bool is_least = best == smallest(list->values, list->count);
    const bool is_greatest = best == list->values[argmax(list->values, list->count)];
    if (!makes_a_difference(search, axis))
        warn("--%s makes no difference to the cross-validated score, so its list tunes nothing",
             option->name);
    else if ((is_least && best > option->range.low) || (is_greatest && best < option->range.high))
        note("the best --%s, %g, is at the edge of the grid; a %s value may be better",
             option->name, best, is_least ? "smaller" : "larger");
}

double *tune(const Tool *tool, const Learner *learner, const Training *training, const Folds *folds,
             FILE *grid_file, Report *report) {
    Search search = {learner, training, folds, grid_of(tool),
                     .best_predictions = NEW(double, training->data.n)};
    const Grid *grid = &search.grid;
    search.scores = NEW(double, grid->candidates);
    size_t axis = 0;
    while (axis < grid->count &&
           !(learner->swept && text_equals(grid->axes[axis]->option->name, learner->swept)))
        axis++;
    for (size_t first = 0; first < grid->candidates; first++) {
        progress("cross-validating", (double)first / (double)grid->candidates);
        if (axis == grid->count)
            try_line(&search, first, NULL, 0);
        else if (position(grid, first, axis) == 0)
            try_line(&search, first, grid->axes[axis], grid->strides[axis]);
    }
    const size_t labels = training->label_count;
    const char *metric = labels == 0 ? "cv_rmse" : labels == 2 ? "cv_auc" : "cv_accuracy";
    if (grid_file)
        write_grid(grid_file, &search, metric);
    select_candidate(grid, search.best);
    for (size_t a = 0; a < grid->count && team_rank() == 0; a++)
        review_axis(&search, a);
    for (size_t a = 0; a < grid->count; a++)
        report_number(report, grid->axes[a]->option->name, value_at(grid, search.best, a));
    report_number(report, metric, search.scores[search.best]);
    free(search.scores);
    return search.best_predictions;
}
