// The wide form. Centring X on its weighted mean separates the intercept. With P = LLᵀ,
// Z = L⁻¹X√W and I + ZᵀZ = CCᵀ, Woodbury's identity gives the rest of H⁻¹ as L⁻ᵀ(I − VVᵀ)L⁻¹,
// where V = ZC⁻ᵀ.
#include "solve/hessian.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

static const double LEAST_PIVOT = 1e-14; // of H, once its diagonal is scaled to 1

Penalty penalty_new(const size_t *sizes, size_t count) {
    const Penalty penalty = {count, NEW(Matrix, count)};
    for (size_t k = 0; k < count; k++)
        penalty.blocks[k] = matrix_new(sizes[k], sizes[k]);
    return penalty;
}

void penalty_free(Penalty *penalty) {
    for (size_t k = 0; k < penalty->count; k++)
        matrix_free(penalty->blocks[k]);
    FREE(penalty->blocks);
}

static Matrix rows_from(Matrix a, size_t first, size_t count) {
    return submatrix(a, first, 0, count, a.columns);
}

void penalty_add_product(const Penalty *penalty, double alpha, Matrix theta, Matrix out) {
    for (size_t k = 0, at = 1; k < penalty->count; at += penalty->blocks[k++].rows) {
        const Matrix block = penalty->blocks[k];
        multiply(alpha, block, rows_from(theta, at, block.rows), 1, rows_from(out, at, block.rows));
    }
}

void penalty_place(const Penalty *penalty, Matrix h) {
    for (size_t k = 0, at = 1; k < penalty->count; at += penalty->blocks[k++].rows) {
        const Matrix block = penalty->blocks[k];
        matrix_copy(block, submatrix(h, at, at, block.rows, block.rows));
    }
}

Hessian hessian_from_matrix(Matrix h) {
    const size_t size = h.rows;
    double *scale = NEW(double, size);
    for (size_t i = 0; i < size; i++)
        scale[i] = *entry(h, i, i) > 0 ? 1 / sqrt(*entry(h, i, i)) : 0;
    for (size_t j = 0; j < size; j++)
        for (size_t i = j; i < size; i++)
            *entry(h, i, j) = scale[i] * *entry(h, i, j) * scale[j];
    size_t *order = NEW(size_t, size);
    const size_t rank = cholesky_pivoted(h, LEAST_PIVOT, order);
    return (Hessian){.size = size,
                     .tall = {.factor = submatrix(h, 0, 0, rank, rank),
                              .scale = scale,
                              .order = order,
                              .rank = rank}};
}

static void solve_tall(const Hessian *c, double *b) {
    const size_t rank = c->tall.rank, *order = c->tall.order;
    double *x = NEW(double, rank);
    for (size_t i = 0; i < rank; i++)
        x[i] = c->tall.scale[order[i]] * b[order[i]];
    cholesky_solve(c->tall.factor, vector_view(x, rank));
    memset(b, 0, c->size * sizeof *b);
    for (size_t i = 0; i < rank; i++)
        b[order[i]] = c->tall.scale[order[i]] * x[i];
    FREE(x);
}

static bool invert_tall(const Hessian *c, const Penalty *inverse) {
    const size_t size = c->size;
    if (c->tall.rank < size)
        return false;
    const Matrix whole = matrix_new(size, size);
    matrix_copy(c->tall.factor, whole);
    cholesky_invert(whole);
    mirror_lower(whole);
    size_t *place = NEW(size_t, size);
    for (size_t i = 0; i < size; i++)
        place[c->tall.order[i]] = i;
    for (size_t k = 0, at = 1; k < inverse->count; at += inverse->blocks[k++].rows) {
        const Matrix block = inverse->blocks[k];
        for (size_t j = at; j < at + block.rows; j++)
            for (size_t i = at; i < at + block.rows; i++)
                *entry(block, i - at, j - at) =
                    c->tall.scale[i] * *entry(whole, place[i], place[j]) * c->tall.scale[j];
    }
    FREE(place);
    matrix_free(whole);
    return true;
}

// B becomes L⁻¹B, or L⁻ᵀB. It has no row for the intercept.
static void apply_roots(const Penalty *roots, bool transposed, Matrix b) {
    for (size_t k = 0, at = 0; k < roots->count; at += roots->blocks[k++].rows) {
        const Matrix root = roots->blocks[k];
        multiply_triangular(transposed ? transpose(root) : root, rows_from(b, at, root.rows));
    }
}

static bool factor_roots(Hessian *c, const Penalty *penalty) {
    bool is_definite = true;
    c->wide.roots = (Penalty){penalty->count, NEW(Matrix, penalty->count)};
    for (size_t k = 0; k < penalty->count; k++) {
        const Matrix root = matrix_new(penalty->blocks[k].rows, penalty->blocks[k].rows);
        matrix_copy(penalty->blocks[k], root);
        is_definite &= cholesky(root);
        triangular_invert(root);
        c->wide.roots.blocks[k] = root;
    }
    return is_definite;
}

// Leaves the mass at 0 if H is singular.
static void factor_wide(Hessian *c, Matrix x, const double *w, const Penalty *penalty) {
    const size_t n = x.columns, rest = c->size - 1;
    const double mass = sum(w, n);
    double *mean = c->wide.mean = NEW(double, rest);
    const Matrix v = c->wide.v = matrix_new(rest, n);
    if (!factor_roots(c, penalty) || mass == 0)
        return;
    multiply(1 / mass, rows_from(x, 1, rest), vector_view(w, n), 0, vector_view(mean, rest));
    for (size_t i = 0; i < n; i++) {
        const double root = sqrt(w[i]);
        for (size_t j = 0; j < rest; j++)
            *entry(v, j, i) = root * (*entry(x, j + 1, i) - mean[j]);
    }
    apply_roots(&c->wide.roots, false, v);
    const Matrix core = matrix_new(n, n);
    for (size_t i = 0; i < n; i++)
        *entry(core, i, i) = 1;
    add_gram(1, transpose(v), core);
    if (cholesky(core)) {
        solve_right(v, transpose(core));
        c->wide.mass = mass;
    }
    matrix_free(core);
}

static void solve_wide(const Hessian *c, double *b) {
    if (c->wide.mass == 0) {
        memset(b, 0, c->size * sizeof *b);
        return;
    }
    const Matrix v = c->wide.v, rest = vector_view(b + 1, v.rows), t = matrix_new(v.columns, 1);
    for (size_t j = 0; j < v.rows; j++)
        rest.at[j] -= b[0] * c->wide.mean[j];
    apply_roots(&c->wide.roots, false, rest);
    multiply(1, transpose(v), rest, 0, t);
    multiply(-1, v, t, 1, rest);
    apply_roots(&c->wide.roots, true, rest);
    b[0] = b[0] / c->wide.mass - dot(c->wide.mean, rest.at, v.rows);
    matrix_free(t);
}

static bool invert_wide(const Hessian *c, const Penalty *inverse) {
    for (size_t k = 0, at = 0; k < inverse->count; at += inverse->blocks[k++].rows) {
        const Matrix block = inverse->blocks[k], half = matrix_new(block.rows, block.rows);
        const Matrix root = transpose(c->wide.roots.blocks[k]);
        for (size_t i = 0; i < half.rows; i++)
            *entry(half, i, i) = 1;
        add_gram(-1, rows_from(c->wide.v, at, half.rows), half);
        mirror_lower(half);
        multiply_triangular(root, half);
        matrix_copy(transpose(half), block);
        multiply_triangular(root, block);
        matrix_free(half);
    }
    return c->wide.mass > 0;
}

double hessian_bytes(size_t size, size_t rows) {
    return 2 * bytes_for(size, min_size(size, rows));
}

Hessian hessian_new(Matrix x, const double *w, const Penalty *penalty) {
    if (x.rows > x.columns) {
        Hessian c = {.size = x.rows, .is_wide = true};
        factor_wide(&c, x, w, penalty);
        return c;
    }
    const Matrix h = matrix_new(x.rows, x.rows);
    penalty_place(penalty, h);
    add_weighted_gram(x, w, h);
    return hessian_from_matrix(h);
}

void hessian_solve(const Hessian *curvature, double *b) {
    if (curvature->is_wide)
        solve_wide(curvature, b);
    else
        solve_tall(curvature, b);
}

bool hessian_invert(const Hessian *curvature, const Penalty *inverse) {
    return curvature->is_wide ? invert_wide(curvature, inverse) : invert_tall(curvature, inverse);
}

void hessian_free(Hessian *curvature) {
    matrix_free(curvature->tall.factor);
    FREE(curvature->tall.scale);
    FREE(curvature->tall.order);
    penalty_free(&curvature->wide.roots);
    matrix_free(curvature->wide.v);
    FREE(curvature->wide.mean);
}
