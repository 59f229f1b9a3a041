#include "kernel/tabular_simd.h"

#include "numeric/exp_lanes.h"

// A block of points shares its exponentials' latency, and a pass's sums fit in the registers.
enum { BLOCK = EXP_VECTORS * LANES, PASS = 2, SUMS = TERM_LINEAR };

_Static_assert(BLOCK <= +TABULAR_PADDING, "a block ends within the padding");

static const double SHORTEST = 1e-150; // a distance, below which the rough term's kink is flat

INLINE Lanes where_different(Lanes a, double b, Lanes value) {
    return (Lanes)((LaneBits)(a != lanes_of(b)) & (LaneBits)value);
}

INLINE void add_column(Lanes sum[SUMS], const double *rate, Lanes distance, Lanes squared) {
    sum[TERM_ROUGH] += rate[TERM_ROUGH] * squared;
    sum[TERM_SMOOTH] += rate[TERM_SMOOTH] * squared;
    sum[TERM_LAPLACE] += rate[TERM_LAPLACE] * distance;
    sum[TERM_BROWNIAN] += rate[TERM_BROWNIAN] * distance + rate[TERM_LINEAR] * squared;
}

// The stationary terms' exponents, their exponentials, and the additive terms' sum.
typedef struct {
    Lanes exponent[SUMS][EXP_VECTORS], decay[STATIONARY_TERMS][EXP_VECTORS];
} Block;

INLINE void sum_columns(const Tabular *k, size_t first, const double *row, size_t v, Block *block) {
    const size_t dim = k->panels.dim;
    const double *at = k->panels.at + panel_offset(dim, first + v * LANES, 0), *rate = k->rates;
    Lanes sum[PASS][SUMS] = {0};
    for (size_t d = 0; d < k->numbers; d++, at += PANEL, rate += TERMS)
        EACH(w, PASS) {
            const Lanes difference = lanes_load(at + w * LANES) - row[d];
            add_column(sum[w], rate, lanes_abs(difference), difference * difference);
        }
    for (size_t d = k->numbers; d < dim; d++, at += PANEL, rate += TERMS)
        EACH(w, PASS) { // a code's last rate is 0
            const Lanes differs = where_different(lanes_load(at + w * LANES), row[d], lanes_of(1));
            EACH(term, SUMS) {
                sum[w][term] += rate[term] * differs;
            }
        }
    EACH(j, PASS * SUMS) {
        const Lanes value = sum[j / SUMS][j % SUMS];
        block->exponent[j % SUMS][v + j / SUMS] =
            j % SUMS < TERM_LAPLACE ? lanes_sqrt(value) : value;
    }
}

INLINE void evaluate(const Tabular *k, size_t first, size_t count, const double *row,
                     Block *block) {
    for (size_t v = 0; v < EXP_VECTORS && v * LANES < count; v += PASS)
        sum_columns(k, first, row, v, block);
    for (size_t term = 0; term < STATIONARY_TERMS; term++) {
        Lanes t[EXP_VECTORS];
        EACH(v, EXP_VECTORS) {
            t[v] = block->exponent[term][v];
        }
        exp_minus(t);
        EACH(v, EXP_VECTORS) {
            block->decay[term][v] = t[v];
        }
    }
}

// A stationary term without its variance.
INLINE Lanes correlation(const Tabular *k, const Block *block, size_t term, size_t v) {
    const Lanes s = block->exponent[term][v], decay = block->decay[term][v];
    if (term != TERM_SMOOTH)
        return decay;
    return decay * (1 + s * (1 + s * (k->is_matern52 ? 1.0 / 3 : 0)));
}

// Its derivative by its sum.
INLINE Lanes slope(const Tabular *k, const Block *block, size_t term, size_t v) {
    const Lanes s = block->exponent[term][v], decay = block->decay[term][v];
    if (term == TERM_ROUGH)
        return lanes_if_greater(s, lanes_of(SHORTEST), -0.5 * decay / s, lanes_of(0));
    if (term == TERM_SMOOTH)
        return k->is_matern52 ? decay * (1 + s) * (-1.0 / 6) : -0.5 * decay;
    return -decay;
}

void SIMD_NAME(tabular_tile)(const Tabular *k, size_t from, const double *x, const double *own_of_x,
                             Matrix out) {
    Block block = {0};
    for (size_t j = 0; j < out.rows; j += BLOCK)
        for (size_t i = 0; i < out.columns; i++) {
            evaluate(k, from + j, out.rows - j, x + i * k->panels.dim, &block);
            double values[BLOCK];
            EACH(v, EXP_VECTORS) {
                Lanes value = lanes_load(k->own + from + j + v * LANES) + own_of_x[i] -
                              block.exponent[TERM_BROWNIAN][v];
                EACH(term, STATIONARY_TERMS) {
                    value += k->variance[term] * correlation(k, &block, term, v);
                }
                lanes_store(values + v * LANES, value);
            }
            if (j + BLOCK <= out.rows)
                memcpy(entry(out, j, i), values, sizeof values);
            else
                memcpy(entry(out, j, i), values, (out.rows - j) * sizeof *values);
        }
}

INLINE void weigh_slopes(const Tabular *k, size_t from, const double *row, const double *weight,
                         TabularGradient *out) {
    const size_t count = k->panels.count - from;
    Block block = {0};
    Lanes by_variance[STATIONARY_TERMS] = {0};
    for (size_t j = 0; j < count; j += BLOCK) {
        evaluate(k, from + j, count - j, row, &block);
        for (size_t v = 0; v < EXP_VECTORS; v++) {
            const Lanes w = lanes_load(weight + j + v * LANES);
            EACH(term, STATIONARY_TERMS) {
                by_variance[term] += w * correlation(k, &block, term, v);
                lanes_store(out->slopes + (j + v * LANES) * STATIONARY_TERMS + term * LANES,
                            w * k->variance[term] * slope(k, &block, term, v));
            }
        }
    }
    EACH(term, STATIONARY_TERMS) {
        out->by_variance[term] += lanes_sum(by_variance[term]);
    }
}

// Where two numbers are equal, either sign will do: they are one function of the warp.
INLINE Lanes times_sign(Lanes value, Lanes of) {
    return (Lanes)((LaneBits)value ^ ((LaneBits)of & ~(uint64_t)INT64_MAX));
}

// Returns the derivative by the row's own number.
INLINE double add_by_column(const Tabular *k, size_t from, size_t d, bool is_code, double value,
                            const double *weight, TabularGradient *out) {
    const double *rate = k->rates + d * TERMS;
    const double rough = 2 * rate[TERM_ROUGH], smooth = 2 * rate[TERM_SMOOTH],
                 laplace = rate[TERM_LAPLACE], brownian = rate[TERM_BROWNIAN],
                 linear = 2 * rate[TERM_LINEAR];
    Lanes by_rate[TERMS] = {0}, by_value = lanes_of(0);
    for (size_t j = 0; from + j < k->panels.count; j += LANES) {
        const size_t at = panel_offset(k->panels.dim, from + j, d);
        const double *slopes = out->slopes + j * STATIONARY_TERMS;
        const Lanes x = lanes_load(k->panels.at + at), w = lanes_load(weight + j);
        const Lanes g[] = {lanes_load(slopes), lanes_load(slopes + LANES),
                           lanes_load(slopes + 2 * (size_t)LANES)};
        const Lanes difference = is_code ? where_different(x, value, lanes_of(1)) : x - value;
        const Lanes distance = is_code ? difference : lanes_abs(difference),
                    squared = is_code ? difference : difference * difference;
        by_rate[TERM_ROUGH] += g[TERM_ROUGH] * squared;
        by_rate[TERM_SMOOTH] += g[TERM_SMOOTH] * squared;
        by_rate[TERM_LAPLACE] += g[TERM_LAPLACE] * distance;
        by_rate[TERM_BROWNIAN] -= w * distance;
        by_rate[TERM_LINEAR] -= w * squared;
        if (is_code)
            continue;
        const Lanes by_x =
            difference * (rough * g[TERM_ROUGH] + smooth * g[TERM_SMOOTH] - linear * w) +
            times_sign(laplace * g[TERM_LAPLACE] - brownian * w, difference);
        lanes_store(out->by_panels + at, lanes_load(out->by_panels + at) + by_x);
        by_value -= by_x;
    }
    EACH(term, TERMS) {
        out->by_rates[d * TERMS + term] += lanes_sum(by_rate[term]);
    }
    return lanes_sum(by_value);
}

void SIMD_NAME(tabular_row_gradient)(const Tabular *k, size_t from, size_t i, const double *row,
                                     const double *weight, TabularGradient *out) {
    weigh_slopes(k, from, row, weight, out);
    for (size_t d = 0; d < k->numbers; d++) {
        const double by_value = add_by_column(k, from, d, false, row[d], weight, out);
        out->by_panels[panel_offset(k->panels.dim, i, d)] += by_value;
    }
    for (size_t d = k->numbers; d < k->panels.dim; d++)
        add_by_column(k, from, d, true, row[d], weight, out);
}
