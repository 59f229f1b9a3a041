// The exponential of eight vectors at once, for the *_simd.c files.
#pragma once

#include "base/memory.h"
#include "numeric/lanes.h"

enum { EXP_VECTORS = 8 };

// Past this exponent a value is 0, which keeps slow subnormal numbers out of BLAS.
static const double NEGLIGIBLE = 230;

// t becomes e⁻ᵗ for t ≥ 0: 2ⁿ times a polynomial on |r| ≤ ½ ln 2, within 2 ulp. Calling a vector
// libm here would spill the caller's vectors; they go in step, so that their latencies overlap.
INLINE void exp_minus(Lanes *t) {
    // From degree 11 down: 1 + r + r²q(r), with q interpolated at the Chebyshev points.
    static const double COEFFICIENTS[] = {2.510038549551032e-08,
                                          2.7620088445409746e-07,
                                          2.7557268459997064e-06,
                                          2.4801521295954376e-05,
                                          0.00019841269863053618,
                                          0.0013888888917213717,
                                          0.008333333333330062,
                                          0.04166666666662413,
                                          0.16666666666666669,
                                          0.5000000000000001,
                                          1,
                                          1};
    static const double ROUNDER = 0x1.8p52, LN2_HIGH = 0x1.62e42feep-1,
                        LN2_LOW = 0x1.a39ef35793c76p-33;
    Lanes r[EXP_VECTORS], power[EXP_VECTORS], sum[EXP_VECTORS];
    EACH(k, EXP_VECTORS) {
        const Lanes shifted = ROUNDER - t[k] * M_LOG2E, n = shifted - ROUNDER;
        r[k] = (n * -LN2_HIGH - t[k]) - n * LN2_LOW;
        power[k] = (Lanes)(((LaneBits)shifted + 1023) << 52);
        sum[k] = lanes_of(COEFFICIENTS[0]);
    }
    EACH(c, LENGTH(COEFFICIENTS) - 1) {
        EACH(k, EXP_VECTORS) {
            sum[k] = sum[k] * r[k] + COEFFICIENTS[c + 1];
        }
    }
    EACH(k, EXP_VECTORS) {
        t[k] = lanes_if_greater(lanes_of(NEGLIGIBLE), t[k], sum[k] * power[k], lanes_of(0));
    }
}
