#include "gp/criterion.h"

#include "base/memory.h"
#include "kernel/gradient.h"
#include "numeric/array.h"

void criterion_add(Criterion *criterion, const Data *data, const size_t *rows, size_t count) {
    criterion->blocks = RESIZE(Block, criterion->blocks, criterion->count + 1);
    criterion->blocks[criterion->count++] =
        (Block){data_subset(data, rows, count), .alpha = NEW(double, count),
                .slope = matrix_new(count, count)};
    criterion->rows += count;
}

void criterion_clear(Criterion *criterion) {
    for (size_t b = 0; b < criterion->count; b++) {
        data_free(&criterion->blocks[b].data);
        free(criterion->blocks[b].alpha);
        matrix_free(criterion->blocks[b].slope);
    }
    free(criterion->blocks);
    *criterion = (Criterion){.likelihood = criterion->likelihood};
}

// One evaluation. Each block has a column of `gradients`.
typedef struct {
    const Criterion *criterion;
    const Kernel *kernel;
    bool wants_gradient;
    double scale;
    Matrix gradients;
} Evaluation;

static Points points_of(const Evaluation *e, const Block *block) {
    return points_new(e->kernel, block->data.x, block->data.n, block->data.p);
}

static void infer_block(const Evaluation *e, size_t b) {
    Block *block = &e->criterion->blocks[b];
    Points points = points_of(e, block);
    if (!e->criterion->likelihood->infer(block, &points, e->wants_gradient))
        block->rest = -INFINITY;
    points_free(&points);
}

static void differentiate_block(const Evaluation *e, size_t b) {
    const Block *block = &e->criterion->blocks[b];
    add_outer_product(1 / (2 * e->scale), block->alpha, block->slope);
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

Evidence criterion_at(const Criterion *criterion, const Kernel *kernel, double *gradient) {
    Evaluation e = {criterion, kernel, .wants_gradient = gradient != NULL};
    for_each_block(&e, infer_block);
    double quadratic = 0, rest = 0;
    for (size_t b = 0; b < criterion->count; b++) {
        quadratic += criterion->blocks[b].quadratic;
        rest += criterion->blocks[b].rest;
    }
    const Evidence evidence =
        criterion->likelihood->combine((double)criterion->rows, quadratic, rest);
    if (!gradient || !isfinite(evidence.log_likelihood))
        return evidence;
    e.scale = evidence.scale;
    e.gradients = matrix_new(kernel->parameter_count, criterion->count);
    for_each_block(&e, differentiate_block);
    matrix_clear(vector_view(gradient, kernel->parameter_count));
    for (size_t b = 0; b < criterion->count; b++)
        add_multiple(gradient, 1, entry(e.gradients, 0, b), kernel->parameter_count);
    matrix_free(e.gradients);
    return evidence;
}

double criterion_baseline(const Criterion *criterion) {
    double total = 0, squares = 0;
    for (size_t b = 0; b < criterion->count; b++) {
        const Data *block = &criterion->blocks[b].data;
        total += sum(block->y, block->n);
        squares += dot(block->y, block->y, block->n);
    }
    return criterion->likelihood->baseline((double)criterion->rows, total, squares);
}
