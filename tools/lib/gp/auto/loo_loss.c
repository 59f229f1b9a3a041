// Let P = A⁻¹ be the targets' precision, and α = Py. Row i's leave-one-out residual is rᵢ = αᵢ/Pᵢᵢ.
// As dP = −P dA P, a loss with ∂L/∂r = g has
//
//     ∂L/∂A = PEP − (Psαᵀ + αsᵀP)/2,   sᵢ = gᵢ/Pᵢᵢ,   E = diag(sᵢrᵢ).
//
// Where a whole group G is left out, r(G) = P(G, G)⁻¹α(G) and s(G) = P(G, G)⁻¹g(G), and E has a
// block s(G)r(G)ᵀ for each group, made symmetric.
#include "gp/auto/loo_loss.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/strips.h"
#include "solve/leave_out.h"

#include <string.h>

// The loss of values is the logarithm of the residuals' q-norm. With q below 2, a few outliers do
// not steer the search. The floor keeps it smooth at 0.
static const double Q = 1.6, LEAST_SQUARE = 1e-12;

// In these, r and g have a column for each row.
static double value_loss(const TrainingSet *block, Matrix r, Matrix g) {
    double total = 0;
    for (size_t i = 0; i < block->n; i++) {
        const double size = square(r.at[i]) + LEAST_SQUARE;
        const double term = block->weight[i] * pow(size, Q / 2);
        total += term;
        g.at[i] = term * r.at[i] / size;
    }
    scale_by(g.at, 1 / total, block->n);
    return log(total / sum(block->weight, block->n)) / Q;
}

static double class_loss(const TrainingSet *block, const double *shares, const Link *link, Matrix r,
                         Matrix g, double *grad_link) {
    const double mass = sum(block->weight, block->n);
    double *mean = NEW(double, block->outputs), loss = 0;
    for (size_t i = 0; i < block->n; i++) {
        for (size_t c = 0; c < block->outputs; c++)
            mean[c] = block->y[i * block->outputs + c] - *entry(r, c, i);
        loss += link_loss(link, mean, shares + i * link->classes, block->weight[i] / mass,
                          entry(g, 0, i), grad_link);
    }
    scale_by(g.at, -1, block->n * block->outputs);
    FREE(mean);
    return loss;
}

// Writes EP, where E has a block for each group, or else for each row.
static void multiply_by_blocks(const size_t *group, Matrix p, Matrix s, Matrix r, Matrix ep) {
    const size_t n = p.rows;
    if (!group) {
        double *e = NEW(double, n);
        for (size_t i = 0; i < n; i++)
            e[i] = dot(entry(s, 0, i), entry(r, 0, i), s.rows);
        for (size_t j = 0; j < n; j++)
            multiply_each(memcpy(entry(ep, 0, j), entry(p, 0, j), n * sizeof *e), e, n);
        FREE(e);
        return;
    }
    for (size_t i = 0, end = 0; i < n; i = end) {
        while (end < n && group[end] == group[i])
            end++;
        const size_t size = end - i;
        const Matrix e = matrix_new(size, size), own_s = submatrix(s, 0, i, s.rows, size),
                     own_r = submatrix(r, 0, i, r.rows, size);
        multiply(0.5, transpose(own_s), own_r, 0, e);
        multiply(0.5, transpose(own_r), own_s, 1, e);
        multiply(1, e, submatrix(p, i, 0, size, n), 0, submatrix(ep, i, 0, size, n));
        matrix_free(e);
    }
}

// It destroys g and r, and works in `spare`.
static void differentiate(const TrainingSet *block, Matrix p, Matrix alpha, Matrix r, Matrix g,
                          Matrix spare, CovarianceGradient *gradient) {
    const Matrix m = matrix_uncleared(block->n, block->n), s = g, sp = r;
    leave_out_residuals((Precision){.matrix = p}, block->group, transpose(s), NULL);
    multiply_by_blocks(block->group, p, s, r, spare);
    multiply_lower(1, p, spare, 0, m);
    multiply(1, s, p, 0, sp);
    multiply_lower(-0.5, transpose(sp), alpha, 1, m);
    multiply_lower(-0.5, transpose(alpha), sp, 1, m);
    Points points = training_set_points(block);
    covariance_gradient(block, &points, m, gradient);
    points_free(&points);
    matrix_free(m);
}

double loo_loss(const TrainingSet *block, const double *shares, const Link *link,
                CovarianceGradient *gradient, double *grad_link) {
    const size_t n = block->n, outputs = block->outputs;
    const Matrix a = matrix_uncleared(n, n), p = matrix_uncleared(n, n);
    const Matrix alpha = matrix_new(outputs, n), r = matrix_new(outputs, n),
                 g = matrix_new(outputs, n);
    double loss = NAN;
    target_covariance(block, a);
    if (invert_in_strips(a, p)) {
        multiply(1, matrix_view(block->y, outputs, n), p, 0, alpha);
        matrix_copy(alpha, r);
        if (leave_out_residuals((Precision){.matrix = p}, block->group, transpose(r), NULL)) {
            loss = link->classes ? class_loss(block, shares, link, r, g, grad_link)
                                 : value_loss(block, r, g);
            differentiate(block, p, alpha, r, g, a, gradient);
        }
    }
    matrix_free(a);
    matrix_free(p);
    matrix_free(alpha);
    matrix_free(r);
    matrix_free(g);
    return loss;
}
