#include "gp/exact.h"

#include "base/jobs.h"
#include "base/team.h"
#include "numeric/array.h"
#include "solve/leave_out.h"

#include <string.h>

enum {
    BATCH = 384,             // rows whose variances are found together
    LARGEST_INVERTED = 4000, // up to here dtrmm is enough faster than dtrsm to repay an inverse
};

// At this γ, the RBF of two whole numbers is 1 if they are equal, and otherwise lost in rounding.
static const double SHARP_GAMMA = 100;

Exact exact_new(size_t rows, size_t outputs) {
    return (Exact){.alpha = NEW(double, rows *outputs), .factor = matrix_new(rows, rows)};
}

double exact_bytes(size_t rows) {
    return bytes_for(rows, rows + BATCH * team_size());
}

void exact_free(Exact *exact) {
    FREE(exact->alpha);
    matrix_free(exact->factor);
}

static Matrix targets_of(const TrainingSet *train) {
    return transpose(matrix_view(train->y, train->outputs, train->n));
}

static bool factorize(const TrainingSet *train, Matrix factor) {
    target_covariance(train, factor);
    return cholesky(factor);
}

bool exact_solve(const TrainingSet *train, const Exact *exact) {
    if (!factorize(train, exact->factor))
        return false;
    const Matrix alpha = matrix_view(exact->alpha, train->n, train->outputs);
    matrix_copy(targets_of(train), alpha);
    cholesky_solve(exact->factor, alpha);
    return true;
}

// Kernel ridge takes only a kernel, so the group becomes one more column after the p features.
static Kernel kernel_with_groups(const TrainingSet *train) {
    size_t p = train->p;
    Kernel of_features = kernel_copy(&train->kernel);
    for (Node *node = of_features.nodes; node < of_features.nodes + of_features.node_count; node++)
        if (node->operation == NODE_LEAF && node->leaf.column_count == 0) {
            FREE(node->leaf.columns);
            node->leaf.columns = first_numbers(p);
            node->leaf.column_count = p;
        }
    Kernel is_same = kernel_of_leaf((Leaf){.kind = KERNEL_RBF, .column_count = 1, .columns = &p},
                                    &SHARP_GAMMA, 1);
    Kernel of_groups = kernel_scaled(train->group_variance, &is_same);
    kernel_free(&is_same);
    return kernel_join_and_free(NODE_SUM, &of_features, &of_groups);
}

static double *rows_with_groups(const TrainingSet *train) {
    const size_t p = train->p;
    double *wider = NEW(double, (p + 1) * train->n);
    for (size_t i = 0; i < train->n; i++) {
        memcpy(wider + i * (p + 1), train->x + i * p, p * sizeof *wider);
        wider[i * (p + 1) + p] = (double)train->group[i];
    }
    return wider;
}

Status exact_solve_by_ridge(TrainingSet *train, RidgeSettings solver, Exact *exact,
                            RidgeSolve *solve) {
    const bool has_groups = train->group_variance > 0;
    Kernel kernel = has_groups ? kernel_with_groups(train) : kernel_copy(&train->kernel);
    double *wider = has_groups ? rows_with_groups(train) : NULL;
    const Data data = {.n = train->n,
                       .p = train->p + has_groups,
                       .x = has_groups ? wider : train->x,
                       .y = train->y,
                       .weight = train->weight};
    solver.lambda = train->noise;
    solver.no_center = true;
    Ridge ridge;
    const Status status = ridge_fit(&solver, &kernel, &data, &ridge);
    *exact = (Exact){.alpha = COPY(double, ridge.f.coefficients, train->n),
                     .factor = ridge.factor,
                     .is_centered = true};
    *solve = ridge.solve;
    train->noise += solve->jitter;
    expansion_free(&ridge.f);
    FREE(wider);
    kernel_free(&kernel);
    return status;
}

Status exact_fit(const TrainingSet *train, Exact *exact, GpNeed need) {
    if (!exact->alpha) {
        memory_require(exact_bytes(train->n), "the GP", USE_FEWER_ROWS);
        *exact = exact_new(train->n, train->outputs);
        if (!exact_solve(train, exact))
            return failure(NO_REMEDY, "the kernel matrix is singular");
    }
    if (need < NEED_VARIANCES) {
        matrix_free(exact->factor);
        exact->factor = (Matrix){0};
        exact->is_inverted = false;
        return SUCCESS;
    }
    if (!exact->factor.at) {
        memory_require(exact_bytes(train->n), "the predictive sd", GIVE_UP_THE_SD);
        exact->factor = matrix_new(train->n, train->n);
        if (!factorize(train, exact->factor))
            return failure(RAISE_THE_NOISE, "the kernel matrix is singular, so there is no sd");
    }
    if (!exact->is_inverted && (need == NEED_LEAVE_OUT || train->n <= LARGEST_INVERTED)) {
        triangular_invert(exact->factor);
        exact->is_inverted = true;
    }
    return SUCCESS;
}

Expansion exact_mean(const TrainingSet *train, const Exact *exact, double *bias) {
    return (Expansion){.kernel = train->kernel,
                       .count = train->n,
                       .dim = train->p,
                       .outputs = train->outputs,
                       .centers = train->x,
                       .coefficients = exact->alpha,
                       .origin = train->origin,
                       .bias = bias};
}

typedef struct {
    const Exact *exact;
    Points points;
    double *z, *variance; // the new rows, and at first their prior variances
    size_t rows;
} Variances;

static void explain_variances(void *context, size_t first, size_t end) {
    const Variances *v = context;
    progress("predictive variances", (double)first / (double)v->rows);
    const Matrix k = matrix_uncleared(v->points.count, end - first);
    kernel_matrix(&v->points, v->z + first * v->points.dim, k);
    (v->exact->is_inverted ? multiply_triangular : solve_left)(v->exact->factor, k);
    for (size_t c = 0; c < k.columns; c++) {
        const double left =
            v->variance[first + c] - blas_dot(entry(k, 0, c), entry(k, 0, c), k.rows);
        v->variance[first + c] = left < 0 ? 0 : left; // an overflow stays NaN
    }
    matrix_free(k);
}

static double *variances(const TrainingSet *train, const Exact *exact, const double *x,
                         size_t rows) {
    Variances v = {.exact = exact,
                   .points = training_set_points(train),
                   .z = about_origin(train, x, rows),
                   .rows = rows};
    v.variance = kernel_diagonal(&train->kernel, v.z, rows, train->p);
    parallel_ranges(explain_variances, &v, rows, BATCH);
    points_free(&v.points);
    FREE(v.z);
    return v.variance;
}

Predictive exact_predict(const TrainingSet *train, const Exact *exact, const double *x, size_t rows,
                         GpNeed need) {
    const Expansion mean = exact_mean(train, exact, NEW(double, train->outputs));
    const Predictive predictive = {
        .mean = expansion_predict(&mean, x, rows),
        .variance = need >= NEED_VARIANCES ? variances(train, exact, x, rows) : NULL};
    FREE(mean.bias);
    return predictive;
}

Predictive exact_leave_out(const TrainingSet *train, const Exact *exact, const size_t *rows,
                           size_t count) {
    double *of_target = NEW(double, train->n);
    double *means = leave_out_predictions(exact->factor, train->group, targets_of(train),
                                          exact->is_centered ? train->weight : NULL, of_target);
    const Predictive predictive = {.mean = gather(means, train->outputs, rows, count),
                                   .variance = NEW(double, count)};
    for (size_t k = 0; k < count; k++) {
        const double noise = train->noise / train->weight[rows[k]] + train->group_variance;
        predictive.variance[k] = fmax(of_target[rows[k]] - noise, 0);
    }
    FREE(means);
    FREE(of_target);
    return predictive;
}
