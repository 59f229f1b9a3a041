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
#include "solve/leave_out.h"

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

// M = PEP for a diagonal E, as the Gram matrix of its positive entries less that of its negative.
static void sandwich_diagonal(Matrix p, Matrix s, Matrix r, Matrix m) {
    const size_t n = p.rows;
    double *e = NEW(double, n);
    for (size_t i = 0; i < n; i++)
        e[i] = -dot(entry(s, 0, i), entry(r, 0, i), s.rows);
    add_weighted_gram(p, e, m);
    for (size_t j = 0; j < n; j++)
        scale_by(entry(m, j, j), -1, n - j);
    scale_by(e, -1, n);
    add_weighted_gram(p, e, m);
    FREE(e);
}

// M = PEP, where E has a block for each group.
static void sandwich_blocks(const size_t *group, Matrix p, Matrix s, Matrix r, Matrix m) {
    const size_t n = p.rows;
    const Matrix pe = matrix_new(n, n);
    for (size_t i = 0, end = 0; i < n; i = end) {
        while (end < n && group[end] == group[i])
            end++;
        const size_t size = end - i;
        const Matrix e = matrix_new(size, size), own_s = submatrix(s, 0, i, s.rows, size),
                     own_r = submatrix(r, 0, i, r.rows, size);
        multiply(0.5, transpose(own_s), own_r, 0, e);
        multiply(0.5, transpose(own_r), own_s, 1, e);
        multiply(1, submatrix(p, 0, i, n, size), e, 0, submatrix(pe, 0, i, n, size));
        matrix_free(e);
    }
    multiply(1, pe, p, 0, m);
    matrix_free(pe);
}

// It destroys g and r.
static void differentiate(const TrainingSet *block, Matrix p, Matrix alpha, Matrix r, Matrix g,
                          CovarianceGradient *gradient) {
    const Matrix m = matrix_new(block->n, block->n), s = g, sp = r;
    leave_out_residuals((Precision){.matrix = p}, block->group, transpose(s), NULL);
    if (block->group)
        sandwich_blocks(block->group, p, s, r, m);
    else
        sandwich_diagonal(p, s, r, m);
    multiply(1, s, p, 0, sp);
    multiply(-0.5, transpose(sp), alpha, 1, m);
    multiply(-0.5, transpose(alpha), sp, 1, m);
    Points points = training_set_points(block);
    covariance_gradient(block, &points, m, gradient);
    points_free(&points);
    matrix_free(m);
}

double loo_loss(const TrainingSet *block, const double *shares, const Link *link,
                CovarianceGradient *gradient, double *grad_link) {
    const size_t n = block->n, outputs = block->outputs;
    const Matrix p = matrix_new(n, n), alpha = matrix_new(outputs, n), r = matrix_new(outputs, n),
                 g = matrix_new(outputs, n);
    double loss = NAN;
    target_covariance(block, p);
    if (cholesky(p)) {
        cholesky_invert(p);
        mirror_lower(p);
        multiply(1, matrix_view(block->y, outputs, n), p, 0, alpha);
        matrix_copy(alpha, r);
        if (leave_out_residuals((Precision){.matrix = p}, block->group, transpose(r), NULL)) {
            loss = link->classes ? class_loss(block, shares, link, r, g, grad_link)
                                 : value_loss(block, r, g);
            differentiate(block, p, alpha, r, g, gradient);
        }
    }
    matrix_free(p);
    matrix_free(alpha);
    matrix_free(r);
    matrix_free(g);
    return loss;
}
