// Kernel values in registers, eight vectors at a time: four rows by two, or one row by eight.
#include "kernel/tile_simd.h"

#include "base/memory.h"
#include "numeric/exp_lanes.h"

enum { CELLS = EXP_VECTORS, ROWS = 4, WIDTH = CELLS / ROWS, STEP = WIDTH * LANES };

// The factor before e⁻ᵗ, where t is r, √3r or √5r.
INLINE Lanes matern_factor(int kind, bool slope, Lanes t) {
    if (kind == KERNEL_MATERN12)
        return slope ? lanes_if_greater(t, lanes_of(0), 1 / t, lanes_of(0)) : lanes_of(1);
    if (kind == KERNEL_MATERN32)
        return slope ? lanes_of(3) : 1 + t;
    return slope ? (1 + t) * (5.0 / 3) : 1 + t * (1 + t * (1.0 / 3));
}

// ln t for t ≥ 1, as n ln 2 + 2 artanh((m − 1)/(m + 1)), where t = 2ⁿm and m is within √2 of 1.
INLINE Lanes logarithm(Lanes t) {
    const LaneBits exponent = (LaneBits)(t * M_SQRT2) >> 52;
    const Lanes m = (Lanes)((LaneBits)t - ((exponent - 1023) << 52));
    const Lanes n = (Lanes)(exponent | (LaneBits)lanes_of(0x1p52)) - (0x1p52 + 1023);
    const Lanes s = (m - 1) / (m + 1);
    Lanes sum = lanes_of(0);
    EACH(k, 11) {
        sum = sum * (s * s) + 2.0 / (double)(21 - 2 * k);
    }
    return n * M_LN2 + s * sum;
}

// Out of line, so that it does not crowd the registers of the commoner kernels.
static __attribute__((noinline)) void finish_rq(const Formula *formula, bool slope, Lanes *v) {
    const double alpha = formula->shape;
    Lanes factor[CELLS];
    EACH(k, CELLS) {
        const Lanes u = v[k] * (formula->gamma / alpha), most = lanes_of(1e300);
        const Lanes base = 1 + lanes_if_greater(most, u, u, most), power = logarithm(base);
        factor[k] = formula->by_shape ? alpha * (1 - 1 / base - power)
                    : slope           ? 1 / base
                                      : lanes_of(1);
        v[k] = alpha * power;
    }
    exp_minus(v);
    EACH(k, CELLS) {
        v[k] *= factor[k];
    }
}

INLINE void finish_stationary(const Formula *formula, bool slope, Lanes *v) {
    if (formula->kind == KERNEL_RQ) {
        const Formula own = *formula;
        Lanes copy[CELLS];
        EACH(k, CELLS) {
            copy[k] = v[k];
        }
        finish_rq(&own, slope, copy);
        EACH(k, CELLS) {
            v[k] = copy[k];
        }
        return;
    }
    if (formula->kind == KERNEL_RBF || formula->kind == KERNEL_PERIODIC) {
        EACH(k, CELLS) {
            v[k] *= formula->gamma;
        }
        exp_minus(v);
        return;
    }
    const double scale = 2 * formula->gamma * formula->traits.matern_order;
    Lanes factor[CELLS];
    EACH(k, CELLS) {
        const Lanes t = lanes_sqrt(v[k] * scale), most = lanes_of(NEGLIGIBLE);
        v[k] = lanes_if_greater(most, t, t, most);
        factor[k] = matern_factor(formula->kind, slope, v[k]);
    }
    exp_minus(v);
    EACH(k, CELLS) {
        v[k] *= factor[k];
    }
}

INLINE Lanes finish_dot(const Formula *formula, bool slope, Lanes dot) {
    if (formula->kind == KERNEL_LINEAR)
        return slope ? lanes_of(1) : dot + formula->coef0;
    const Lanes base = formula->gamma * dot + formula->coef0;
    Lanes value = slope ? lanes_of((double)formula->degree * formula->gamma) : base;
    for (size_t power = 1; power < formula->degree; power++)
        value *= base;
    return value;
}

INLINE void finish_laplace(const Formula *formula, bool slope, Lanes *v) {
    const double rate = sqrt(formula->gamma);
    EACH(k, CELLS) {
        v[k] =
            lanes_if_greater(lanes_of(NEGLIGIBLE), v[k] * rate, v[k] * rate, lanes_of(NEGLIGIBLE));
    }
    exp_minus(v);
    EACH(k, CELLS) {
        v[k] *= slope ? rate : 1;
    }
}

// Where vector w of a run of points lies, from the run's start in a panel.
INLINE size_t vector_offset(size_t w, size_t dim) {
    return w * LANES / PANEL * PANEL * dim + w * LANES % PANEL;
}

// What one column adds to the sum that a kernel is a function of.
typedef enum { SQUARED_DIFFERENCE, ABSOLUTE_DIFFERENCE, OVERLAP, PRODUCT } Term;

INLINE Lanes add_term(Term term, Lanes total, Lanes a, double b) {
    if (term == SQUARED_DIFFERENCE)
        return total + (a - b) * (a - b);
    if (term == PRODUCT)
        return total + a * b;
    return term == ABSOLUTE_DIFFERENCE ? total + lanes_abs(a - b)
                                       : total + (lanes_abs(a) + fabs(b) - lanes_abs(a - b));
}

// v[width·r + w] is for row[r] and vector w of the points from `first`, where width = CELLS/rows.
INLINE void sum_terms(Term term, Panels points, size_t first, const double *const *row, size_t rows,
                      Lanes *v) {
    const size_t dim = points.dim, width = CELLS / rows;
    const double *panel = points.at + first / PANEL * PANEL * dim + first % PANEL;
    EACH(k, CELLS) {
        v[k] = lanes_of(0);
    }
    for (size_t d = 0; d < dim; d++, panel += PANEL)
        EACH(k, CELLS) {
            v[k] = add_term(term, v[k], lanes_load(panel + vector_offset(k % width, dim)),
                            row[k / width][d]);
        }
}

INLINE void evaluate(const Formula *formula, bool slope, Panels points, size_t first,
                     const double *const *row, size_t rows, Lanes *v) {
    if (formula->kind == KERNEL_LAPLACE) {
        sum_terms(ABSOLUTE_DIFFERENCE, points, first, row, rows, v);
        finish_laplace(formula, slope, v);
    } else if (formula->kind == KERNEL_BROWNIAN) {
        const double rate = sqrt(formula->gamma) / 2;
        sum_terms(OVERLAP, points, first, row, rows, v);
        EACH(k, CELLS) {
            v[k] = slope ? lanes_of(rate) : rate * v[k];
        }
    } else if (formula->traits.is_stationary) {
        if (formula->is_lifted)
            sum_terms(PRODUCT, points, first, row, rows, v);
        else
            sum_terms(SQUARED_DIFFERENCE, points, first, row, rows, v);
        finish_stationary(formula, slope, v);
    } else {
        sum_terms(PRODUCT, points, first, row, rows, v);
        EACH(k, CELLS) {
            v[k] = finish_dot(formula, slope, v[k]);
        }
    }
}

INLINE void tile_rows(Formula formula, bool slope, Panels points, size_t from, const double *x,
                      size_t rows, Matrix out) {
    const size_t width = CELLS / rows, step = width * LANES;
    const double *row[ROWS];
    EACH(r, rows) {
        row[r] = x + r * points.dim;
    }
    for (size_t j = 0; j < out.rows; j += step) {
        Lanes v[CELLS];
        evaluate(&formula, slope, points, from + j, row, rows, v);
        if (j + step <= out.rows) {
            EACH(k, CELLS) {
                lanes_store(out.at + k / width * out.stride + j + k % width * LANES, v[k]);
            }
            continue;
        }
        double last[CELLS * LANES];
        EACH(k, CELLS) {
            lanes_store(last + k * LANES, v[k]);
        }
        for (size_t r = 0; r < rows; r++)
            memcpy(out.at + r * out.stride + j, last + r * step, (out.rows - j) * sizeof(double));
    }
}

void SIMD_NAME(kernel_tile)(const Formula *formula, bool slope, Panels points, size_t from,
                            const double *x, Matrix out) {
    size_t i = 0;
    for (; i + ROWS <= out.columns; i += ROWS)
        tile_rows(*formula, slope, points, from, x + i * points.dim, ROWS,
                  submatrix(out, 0, i, out.rows, ROWS));
    for (; i < out.columns; i++)
        tile_rows(*formula, slope, points, from, x + i * points.dim, 1,
                  submatrix(out, 0, i, out.rows, 1));
}

// The rows pass over one run of points at a time, while that is in the nearest cache.
void SIMD_NAME(kernel_sum)(const Formula *formula, Panels points, size_t from, size_t to,
                           const double *v, const double *x, size_t rows, double *out) {
    Lanes total[MOST_SUMS] = {0};
    for (size_t j = from; j < to; j += STEP)
        for (size_t i = 0; i < rows; i += ROWS) {
            // A short last group repeats its last row, so that every row takes the same steps.
            const double *row[ROWS];
            EACH(r, ROWS) {
                row[r] = x + min_size(i + r, rows - 1) * points.dim;
            }
            Lanes value[CELLS];
            evaluate(formula, false, points, j, row, ROWS, value);
            EACH(k, CELLS) {
                total[i + k / WIDTH] += value[k] * lanes_load(v + j + k % WIDTH * LANES);
            }
        }
    for (size_t i = 0; i < rows; i++)
        out[i] += lanes_sum(total[i]);
}
