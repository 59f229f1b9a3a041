#include "gp/mll/criterion.h"

#include "base/memory.h"
#include "kernel/gradient.h"
#include "kernel/neighborhoods.h"
#include "numeric/array.h"

enum { LARGEST_EXACT = 3000, NEIGHBORHOOD_ROWS = 700, MOST_NEIGHBORHOODS = 32 };

void criterion_add(Criterion *criterion, const Data *data, const size_t *rows, size_t count) {
    criterion->blocks = RESIZE(Block, criterion->blocks, criterion->count + 1);
    criterion->blocks[criterion->count++] =
        (Block){data_subset(data, rows, count), criterion->likelihood->center(data),
                .alpha = NEW(double, count), .slope = matrix_new(count, count)};
    criterion->rows += count;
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
    return rows > LARGEST_EXACT || (neighbors > 0 && likelihood->has_noise);
}

double criterion_use_all(Criterion *criterion, const Data *data, const double *metric,
                         size_t neighbors, Random *random) {
    criterion_clear(criterion);
    if (!criterion_needs_metric(criterion->likelihood, data->n, neighbors)) {
        criterion_add_sample(criterion, data, data->n, random);
        return 2e-6 * (double)criterion->rows;
    }
    if (neighbors > 0 && criterion->likelihood->has_noise) {
        criterion->conditionals =
            conditionals_new(data, metric, neighbors, MOST_CONDITIONALS, random);
        criterion->rows = criterion->conditionals.count;
    } else {
        criterion_add_neighborhoods(criterion, data, metric, NEIGHBORHOOD_ROWS, MOST_NEIGHBORHOODS,
                                    random);
    }
    return 2e-5 * (double)criterion->rows;
}

void criterion_clear(Criterion *criterion) {
    for (size_t b = 0; b < criterion->count; b++) {
        data_free(&criterion->blocks[b].data);
        FREE(criterion->blocks[b].alpha);
        matrix_free(criterion->blocks[b].slope);
    }
    FREE(criterion->blocks);
    conditionals_free(&criterion->conditionals);
    *criterion = (Criterion){.likelihood = criterion->likelihood};
}

// One evaluation. Each block has a column of `gradients`.
typedef struct {
    const Criterion *criterion;
    const Kernel *kernel;
    bool wants_gradient;
    double scale;
    Matrix gradients; // by the kernel's parameters, and then by the group variance
} Evaluation;

static Points points_of(const Evaluation *e, const Block *block) {
    return points_new(e->kernel, block->data.x, block->data.n, block->data.p);
}

static GroupEffects effects_of(const Evaluation *e, const Block *block) {
    return (GroupEffects){block->data.group, e->criterion->nuisance.of[GROUP_VARIANCE]};
}

static void infer_block(const Evaluation *e, size_t b) {
    Block *block = &e->criterion->blocks[b];
    Points points = points_of(e, block);
    kernel_gram(&points, block->slope);
    points_free(&points);
    group_effects_add(effects_of(e, block), block->slope);
    const Likelihood *likelihood = e->criterion->likelihood;
    if (!likelihood->infer(likelihood, block, e->criterion->nuisance.of[DISPERSION],
                           e->wants_gradient))
        block->rest = -INFINITY;
}

static void differentiate_block(const Evaluation *e, size_t b) {
    const Block *block = &e->criterion->blocks[b];
    add_outer_product(1 / (2 * e->scale), block->alpha, block->slope);
    *entry(e->gradients, e->kernel->parameter_count, b) =
        group_effects_gradient(effects_of(e, block), block->slope);
    Points points = points_of(e, block);
    kernel_gradient(&points, block->slope, entry(e->gradients, 0, b), NULL);
    points_free(&points);
}

// Many blocks take a thread each; one block's algebra takes them all.
static void for_each_block(const Evaluation *e, void (*work)(const Evaluation *, size_t)) {
    if (e->criterion->count == 1) {
        work(e, 0);
        return;
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t b = 0; b < e->criterion->count; b++)
        work(e, b);
}

// The best scale takes a pass of its own, before the gradient's.
static Evidence evidence_by_neighbors(const Criterion *criterion, const Kernel *kernel,
                                      double *gradient) {
    const Conditionals *conditionals = &criterion->conditionals;
    const double rows = (double)criterion->rows;
    const double group_variance = criterion->nuisance.of[GROUP_VARIANCE];
    double scale = criterion->scale;
    if (gradient && scale == 0)
        scale = conditionals_at(conditionals, kernel, group_variance, 1, NULL).quadratic / rows;
    const Sums sums = conditionals_at(conditionals, kernel, group_variance, scale, gradient);
    Evidence evidence = criterion->likelihood->combine(rows, sums, scale);
    evidence.by_nuisance.of[GROUP_VARIANCE] = sums.by_group_variance;
    return evidence;
}

Evidence criterion_at(const Criterion *criterion, const Kernel *kernel, double *gradient) {
    if (criterion->conditionals.count > 0)
        return evidence_by_neighbors(criterion, kernel, gradient);
    Evaluation e = {criterion, kernel, .wants_gradient = gradient != NULL};
    for_each_block(&e, infer_block);
    Sums sums = {0};
    for (size_t b = 0; b < criterion->count; b++) {
        sums.quadratic += criterion->blocks[b].quadratic;
        sums.rest += criterion->blocks[b].rest;
    }
    Evidence evidence =
        criterion->likelihood->combine((double)criterion->rows, sums, criterion->scale);
    if (!gradient || !isfinite(evidence.log_likelihood))
        return evidence;
    e.scale = evidence.scale;
    e.gradients = matrix_new(kernel->parameter_count + 1, criterion->count);
    for_each_block(&e, differentiate_block);
    matrix_clear(vector_view(gradient, kernel->parameter_count));
    for (size_t b = 0; b < criterion->count; b++) {
        add_multiple(gradient, 1, entry(e.gradients, 0, b), kernel->parameter_count);
        evidence.by_nuisance.of[GROUP_VARIANCE] += *entry(e.gradients, kernel->parameter_count, b);
        evidence.by_nuisance.of[DISPERSION] += criterion->blocks[b].by_dispersion;
    }
    matrix_free(e.gradients);
    return evidence;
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
