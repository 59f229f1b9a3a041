#include "model/svm_grid.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/team.h"
#include "numeric/array.h"
#include "solve/cost_paths.h"

#include <cblas.h>
#include <stdatomic.h>

enum {
    VOTERS_A_JOB = 96,
    LARGEST_MACHINE = 4500, // rows, past which working sets gain more than the shared matrix does
};

static const double FINEST_TOLERANCE = 1e-4; // that single precision can stand in for

// With many classes. The rows are sorted by class, and go by their places in that order.
typedef struct {
    CostGrid grid;
    const Data *data;
    const Folds *folds;
    RowsByCode sorted;
    Float32Points points;
    size_t *fold_of;
    // Laid out as an Svm's are, with a run of outputs for each cost: a row of coefficients for each
    // fold and place, and one of biases for each fold and class.
    size_t width;
    float *coefficients;
    double *biases;
    atomic_bool has_failed;
} Pairs;

static void keep_solutions(const Pairs *p, size_t a, size_t b, const size_t *places, size_t count,
                           const CostPaths *paths) {
    const size_t classes = p->data->classes, n = p->data->n, end_of_a = p->sorted.start[a + 1];
    for (size_t s = 0; s < p->folds->count * p->grid.count; s++) {
        const size_t fold = s / p->grid.count, run = s % p->grid.count * (classes - 1);
        p->biases[(fold * classes + a) * p->width + run + output_against(a, b)] = paths->bias[s];
        for (size_t k = 0; k < count; k++) {
            const size_t output =
                places[k] < end_of_a ? output_against(a, b) : output_against(b, a);
            p->coefficients[(fold * n + places[k]) * p->width + run + output] =
                paths->beta[s * count + k];
        }
    }
}

static void solve_pair(void *context, size_t number) {
    Pairs *p = context;
    const size_t a = number / p->data->classes, b = number % p->data->classes;
    const size_t *start = p->sorted.start, in_a = start[a + 1] - start[a];
    const size_t count = in_a + start[b + 1] - start[b];
    if (a >= b || p->has_failed)
        return;
    size_t *places = NEW(size_t, count);
    Data pair = {.n = count, .classes = 2, .y = NEW(double, count), .weight = NEW(double, count)};
    for (size_t k = 0; k < count; k++) {
        places[k] = k < in_a ? start[a] + k : start[b] + k - in_a;
        pair.y[k] = k < in_a ? -1 : 1;
        pair.weight[k] = p->data->weight[p->sorted.rows[places[k]]];
    }
    Folds folds = *p->folds;
    folds.of_row = gather_counts(p->fold_of, places, count);
    Float32Points points = float32_subset(&p->points, places, count);
    CostPaths paths;
    if (cost_paths_solve(p->grid, &points, &pair, &folds, &paths))
        keep_solutions(p, a, b, places, count, &paths);
    else
        p->has_failed = true;
    cost_paths_free(&paths);
    float32_points_free(&points);
    FREE(folds.of_row);
    data_free(&pair);
    FREE(places);
}

typedef struct {
    const Pairs *pairs;
    size_t fold, *places; // that it holds out
    Trial *trials;
} Voting;

// `halves` has a run of outputs for each class, `stride` apart.
static size_t winner(const float *halves, size_t stride, const double *biases, size_t width,
                     size_t classes, double *votes) {
    matrix_clear(vector_view(votes, classes));
    for (size_t a = 0; a < classes; a++)
        for (size_t b = a + 1; b < classes; b++) {
            const size_t own = output_against(a, b);
            const double f = halves[a * stride + own] + halves[b * stride + output_against(b, a)] +
                             biases[a * width + own];
            votes[a] += f < 0;
            votes[b] += f >= 0;
        }
    return argmax(votes, classes);
}

static void vote(void *context, size_t first, size_t end) {
    const Voting *v = context;
    const Pairs *p = v->pairs;
    const size_t n = p->data->n, classes = p->data->classes, width = p->width, count = end - first;
    const size_t *start = p->sorted.start, padded_n = float32_padded(n);
    float *k = allocate_uncleared(count * padded_n, sizeof *k),
          *halves = NEW(float, classes *count *width);
    double *votes = NEW(double, classes);
    float32_fill(&p->points, v->places + first, count, k);
    for (size_t c = 0; c < classes; c++)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, (int)width,
                    (int)(start[c + 1] - start[c]), 1, k + start[c], (int)padded_n,
                    p->coefficients + (v->fold * n + start[c]) * width, (int)width, 1,
                    halves + c * count * width, (int)width);
    for (size_t i = 0; i < count; i++)
        for (size_t cost = 0, run = 0; cost < p->grid.count; cost++, run += classes - 1)
            v->trials[cost].held_out.label[p->sorted.rows[v->places[first + i]]] =
                (double)winner(halves + i * width + run, count * width,
                               p->biases + v->fold * classes * width + run, width, classes, votes);
    FREE(votes);
    FREE(halves);
    FREE(k);
}

static void hold_votes(const Pairs *p, Trial *trials) {
    for (size_t cost = 0; cost < p->grid.count; cost++)
        trials[cost].held_out = (Prediction){.label = filled(p->data->n, NAN)};
    Folds folds = *p->folds;
    folds.of_row = p->fold_of;
    for (size_t fold = first_held_out_fold(&folds); fold < folds.count; fold++) {
        size_t count = 0, *places = fold_rows(&folds, p->data->n, fold, true, &count);
        parallel_ranges(vote, &(Voting){p, fold, places, trials}, count, VOTERS_A_JOB);
        FREE(places);
    }
}

// The matrices of so many machines may be held at once, beside some `other` bytes.
static bool suits_one_matrix(CostGrid grid, size_t rows, size_t machines, double other) {
    return rows <= LARGEST_MACHINE &&
           (double)min_size(team_size(), machines) * cost_paths_bytes(rows) + other <=
               fmin(grid.settings->cache_megabytes * 1e6, memory_available() / 2);
}

static size_t largest_pair(RowsByCode sorted, size_t classes) {
    size_t most = 0, second = 0;
    for (size_t c = 0; c < classes; c++) {
        const size_t size = sorted.start[c + 1] - sorted.start[c];
        second = max_size(second, min_size(size, most));
        most = max_size(most, size);
    }
    return most + second;
}

static bool solve_many(CostGrid grid, const Float32Points *points, const Data *data,
                       const Folds *folds, Trial *trials) {
    const size_t n = data->n, classes = data->classes;
    size_t *labels = NEW(size_t, n);
    for (size_t i = 0; i < n; i++)
        labels[i] = (size_t)data->y[i];
    Pairs p = {.grid = grid,
               .data = data,
               .folds = folds,
               .sorted = rows_by_code(labels, n, classes),
               .width = grid.count * (classes - 1)};
    p.has_failed =
        !suits_one_matrix(grid, largest_pair(p.sorted, classes), classes * (classes - 1) / 2,
                          bytes_for(folds->count * n, p.width) / 2);
    if (!p.has_failed) {
        p.points = float32_subset(points, p.sorted.rows, n);
        p.fold_of = gather_counts(folds->of_row, p.sorted.rows, n);
        p.coefficients = NEW(float, folds->count *n *p.width);
        p.biases = NEW(double, folds->count *classes *p.width);
        run_jobs(solve_pair, &p, classes * classes, true);
    }
    if (!p.has_failed)
        hold_votes(&p, trials);
    FREE(p.biases);
    FREE(p.coefficients);
    FREE(p.fold_of);
    float32_points_free(&p.points);
    rows_by_code_free(&p.sorted);
    FREE(labels);
    return !p.has_failed;
}

static bool solve_one(CostGrid grid, const Float32Points *points, const Data *data,
                      const Folds *folds, Trial *trials) {
    const size_t n = data->n;
    if (!suits_one_matrix(grid, n, 1, bytes_for(n, folds->count * grid.count)))
        return false;
    CostPaths paths;
    const bool is_solved = cost_paths_solve(grid, points, data, folds, &paths);
    for (size_t cost = 0; is_solved && cost < grid.count; cost++)
        trials[cost].held_out = prediction_of_scores(paths.held_out + cost * n, n, false);
    cost_paths_free(&paths);
    return is_solved;
}

bool svm_cross_validate(const void *given, const Data *data, const Folds *folds,
                        const double *costs, size_t count, Trial *trials) {
    const SvmSettings *settings = given;
    if (count < 2 || settings->machine.tolerance < FINEST_TOLERANCE)
        return false;
    Kernel kernel = chosen_kernel(&settings->kernel, data, 1);
    Float32Points points = float32_points_new(&kernel, data->x, data->n, data->p);
    const CostGrid grid = {&settings->machine, costs, count};
    const bool is_solved = points.count > 0 && (data->classes > 2 ? solve_many : solve_one)(
                                                   grid, &points, data, folds, trials);
    float32_points_free(&points);
    kernel_free(&kernel);
    return is_solved;
}
