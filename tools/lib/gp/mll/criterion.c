#include "gp/mll/criterion.h"

#include "base/jobs.h"
#include "gp/laplace.h"
#include "kernel/neighborhoods.h"
#include "numeric/array.h"

enum { LARGEST_EXACT = 3000, NEIGHBORHOOD_ROWS = 700, MOST_NEIGHBORHOODS = 32 };

// The gain in nats a row that is not worth another step.
static const double EXACT_TOLERANCE = 2e-6, APPROXIMATE_TOLERANCE = 2e-5;

void criterion_add(Criterion *criterion, const Data *data, const size_t *rows, size_t count) {
    criterion->blocks = RESIZE(Block, criterion->blocks, criterion->count + 1);
    criterion->blocks[criterion->count++] = (Block){.data = data_subset(data, rows, count),
                                                    .center = criterion->likelihood->center(data),
                                                    .pseudo_y = NEW(double, count),
                                                    .exact = exact_new(count, 1)};
    criterion->rows += count;
}

Criterion criterion_copy(const Criterion *criterion) {
    Criterion copy = {.likelihood = criterion->likelihood};
    size_t *rows = first_numbers(criterion->rows);
    for (size_t b = 0; b < criterion->count; b++) {
        criterion_add(&copy, &criterion->blocks[b].data, rows, criterion->blocks[b].data.n);
        copy.blocks[b].center = criterion->blocks[b].center;
    }
    FREE(rows);
    return copy;
}

void criterion_add_sample(Criterion *criterion, const Data *data, size_t most, Random *random) {
    const size_t count = min_size(most, data->n);
    size_t *rows = random_subset(random, data->n, count);
    criterion_add(criterion, data, rows, count);
    FREE(rows);
}

void criterion_add_neighborhoods(Criterion *criterion, const Data *data, const double *metric,
                                 size_t size, size_t most, Random *random) {
    const size_t n = data->n, groups = n / size, used = min_size(groups, most);
    size_t *order = neighborhood_order(data, metric, groups),
           *chosen = random_subset(random, groups, used);
    for (size_t k = 0; k < used; k++) {
        const size_t first = chosen[k] * n / groups;
        criterion_add(criterion, data, order + first, (chosen[k] + 1) * n / groups - first);
    }
    FREE(order);
    FREE(chosen);
}

bool criterion_needs_metric(const Likelihood *likelihood, size_t rows, size_t neighbors) {
    return rows > LARGEST_EXACT || (neighbors > 0 && is_gaussian(likelihood));
}

double criterion_use_all(Criterion *criterion, const Data *data, const double *metric,
                         size_t neighbors, Random *random) {
    criterion_clear(criterion);
    if (!criterion_needs_metric(criterion->likelihood, data->n, neighbors)) {
        criterion_add_sample(criterion, data, data->n, random);
        return EXACT_TOLERANCE * (double)criterion->rows;
    }
    if (neighbors > 0 && is_gaussian(criterion->likelihood)) {
        criterion->conditionals =
            conditionals_new(data, metric, neighbors, MOST_CONDITIONALS, random);
        criterion->rows = criterion->conditionals.count;
    } else {
        criterion_add_neighborhoods(criterion, data, metric, NEIGHBORHOOD_ROWS, MOST_NEIGHBORHOODS,
                                    random);
    }
    return APPROXIMATE_TOLERANCE * (double)criterion->rows;
}

void criterion_clear(Criterion *criterion) {
    for (size_t b = 0; b < criterion->count; b++) {
        data_free(&criterion->blocks[b].data);
        FREE(criterion->blocks[b].pseudo_y);
        exact_free(&criterion->blocks[b].exact);
    }
    FREE(criterion->blocks);
    conditionals_free(&criterion->conditionals);
    *criterion =
        (Criterion){.likelihood = criterion->likelihood, .evaluations = criterion->evaluations};
}

// It borrows the kernel and the data's arrays, so it is not freed.
static TrainingSet view_at(const Hyperparameters *at, const Data *data) {
    return (TrainingSet){.kernel = at->kernel,
                         .n = data->n,
                         .p = data->p,
                         .outputs = 1,
                         .x = data->x,
                         .y = data->y,
                         .noise = 1,
                         .weight = data->weight,
                         .group = data->group,
                         .group_variance = at->nuisance.of[GROUP_VARIANCE]};
}

static Evidence evidence_of(const Criterion *criterion, Terms terms, double scale) {
    Evidence evidence = {
        .log_likelihood = terms.rest,
        .scale = 1,
        .by_nuisance.of = {
            [DISPERSION] = terms.by_dispersion, [GROUP_VARIANCE] = terms.by_group_variance}};
    if (is_gaussian(criterion->likelihood)) {
        const double rows = (double)criterion->rows, best = terms.quadratic / rows;
        evidence.scale = scale = scale > 0 ? scale : best;
        evidence.log_likelihood -= rows * (log(2 * M_PI * scale) + best / scale) / 2;
        evidence.by_scale = rows * (best / scale - 1) / 2;
    }
    if (!isfinite(evidence.log_likelihood))
        evidence.log_likelihood = -INFINITY;
    return evidence;
}

typedef struct {
    const Criterion *criterion;
    const Hyperparameters *at;
    double scale;
    Matrix gradients; // if they are wanted: a column for each block, by the kernel's parameters
} Evaluation;

static void solve_gaussian_block(void *context, size_t b) {
    const Evaluation *e = context;
    Block *block = &e->criterion->blocks[b];
    const TrainingSet train = view_at(e->at, &block->data);
    const Matrix factor = block->exact.factor;
    block->terms = (Terms){.rest = -INFINITY};
    if (!exact_solve(&train, &block->exact))
        return;
    block->terms.quadratic = dot(train.y, block->exact.alpha, train.n);
    block->terms.rest = -cholesky_log_determinant(factor) / 2;
    if (e->gradients.at) {
        cholesky_invert(factor);
        for (size_t j = 0; j < train.n; j++)
            scale_by(entry(factor, j, j), -0.5, train.n - j);
    }
}

static void solve_laplace_block(void *context, size_t b) {
    const Evaluation *e = context;
    Block *block = &e->criterion->blocks[b];
    TrainingSet train = view_at(e->at, &block->data);
    train.y = block->pseudo_y;
    const Observations observations = {.likelihood = e->criterion->likelihood,
                                       .y = block->data.y,
                                       .offset = block->data.offset,
                                       .center = block->center,
                                       .dispersion = e->at->nuisance.of[DISPERSION],
                                       .variance = 1};
    LaplaceEvidence evidence = {.log_likelihood = -INFINITY}; // which a failure leaves
    laplace_solve(&observations, &train, &block->exact, e->gradients.at != NULL, &evidence);
    block->terms =
        (Terms){.rest = evidence.log_likelihood, .by_dispersion = evidence.by_dispersion};
}

static void differentiate_block(void *context, size_t b) {
    const Evaluation *e = context;
    Block *block = &e->criterion->blocks[b];
    const TrainingSet train = view_at(e->at, &block->data);
    CovarianceGradient gradient = {.by_kernel = entry(e->gradients, 0, b)};
    Points points = training_set_points(&train);
    add_outer_product(1 / (2 * e->scale), block->exact.alpha, block->exact.factor);
    covariance_gradient(&train, &points, block->exact.factor, &gradient);
    block->terms.by_group_variance = gradient.by_group_variance;
    points_free(&points);
}

// Many blocks take a thread each, and one block's algebra takes them all.
static Evidence for_each_block(Job *job, Evaluation *e) {
    const Criterion *criterion = e->criterion;
    parallel_for(job, e, criterion->count, true);
    Terms total = {0};
    for (const Block *b = criterion->blocks; b < criterion->blocks + criterion->count; b++) {
        total.quadratic += b->terms.quadratic;
        total.rest += b->terms.rest;
        total.by_dispersion += b->terms.by_dispersion;
        total.by_group_variance += b->terms.by_group_variance;
    }
    return evidence_of(criterion, total, e->at->scale);
}

static Evidence sum_over_blocks(const Criterion *criterion, const Hyperparameters *at,
                                double *gradient) {
    const size_t parameters = at->kernel.parameter_count;
    Evaluation e = {.criterion = criterion, .at = at};
    if (gradient)
        e.gradients = matrix_new(parameters, criterion->count);
    Evidence evidence = for_each_block(
        is_gaussian(criterion->likelihood) ? solve_gaussian_block : solve_laplace_block, &e);
    if (gradient && isfinite(evidence.log_likelihood)) {
        e.scale = evidence.scale;
        evidence = for_each_block(differentiate_block, &e);
        matrix_clear(vector_view(gradient, parameters));
        for (size_t b = 0; b < criterion->count; b++)
            add_multiple(gradient, 1, entry(e.gradients, 0, b), parameters);
    }
    matrix_free(e.gradients);
    return evidence;
}

Evidence criterion_at(const Criterion *criterion, const Hyperparameters *at, double *gradient) {
    const Conditionals *conditionals = &criterion->conditionals;
    if (conditionals->count == 0)
        return sum_over_blocks(criterion, at, gradient);
    const TrainingSet train = view_at(at, conditionals->data);
    double scale = at->scale;
    if (gradient && scale == 0) // the best scale takes a pass of its own, before the gradient's
        scale =
            vecchia_likelihood(conditionals, &train, 1, NULL).quadratic / (double)criterion->rows;
    return evidence_of(criterion, vecchia_likelihood(conditionals, &train, scale, gradient), scale);
}

static void append_target(Data *all, const Data *data, size_t row) {
    all->offset[all->n] = offset_of(data, row);
    all->y[all->n++] = data->y[row];
}

double criterion_baseline(const Criterion *criterion, double dispersion) {
    const Conditionals *c = &criterion->conditionals;
    Data all = {.y = NEW(double, criterion->rows), .offset = NEW(double, criterion->rows)};
    for (size_t b = 0; b < criterion->count; b++)
        for (size_t i = 0; i < criterion->blocks[b].data.n; i++)
            append_target(&all, &criterion->blocks[b].data, i);
    for (size_t k = 0; k < c->count; k++)
        append_target(&all, c->data, c->rows[k * (c->neighbors + 1)]);
    const double baseline = criterion->likelihood->baseline(&all, dispersion);
    data_free(&all);
    return baseline;
}
