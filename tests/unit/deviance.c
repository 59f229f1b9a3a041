// The Tweedie deviance against its textbook form, and its derivatives against central differences.
#include "base/memory.h"
#include "expect.h"
#include "numeric/array.h"

static const double STEP = 1e-5;

static double textbook(double y, double mean, double p) {
    if (p == 1)
        return (y > 0 ? y * log(y / mean) : 0) - y + mean;
    if (p == 2)
        return log(mean / y) + y / mean - 1;
    return pow(y, 2 - p) / ((1 - p) * (2 - p)) - y * pow(mean, 1 - p) / (1 - p) +
           pow(mean, 2 - p) / (2 - p);
}

static bool is_close(double actual, double expected, double tolerance) {
    return fabs(actual - expected) <= tolerance * (1 + fabs(expected));
}

static void check(double y, double f, double p) {
    const DevianceDerivatives at = half_deviance_derivatives(y, f, p);
    const double rise = half_deviance(y, f + STEP, p) - half_deviance(y, f - STEP, p);
    const double turn = half_deviance_derivatives(y, f + STEP, p).slope -
                        half_deviance_derivatives(y, f - STEP, p).slope;
    EXPECT(is_close(half_deviance(y, f, p), textbook(y, exp(f), p), 1e-11),
           "the value at y %g, f %g, power %g", y, f, p);
    EXPECT(is_close(at.slope, rise / (2 * STEP), 1e-7), "the slope at y %g, f %g, power %g", y, f,
           p);
    EXPECT(is_close(at.curvature, turn / (2 * STEP), 1e-7), "the curvature at y %g, f %g, power %g",
           y, f, p);
}

int main(void) {
    const double powers[] = {1, 1.1, 1.5, 1.9, 2}, amounts[] = {0, 0.01, 1, 250};
    for (size_t k = 0; k < LENGTH(powers); k++)
        for (size_t i = 0; i < LENGTH(amounts); i++)
            for (int f = -4; f <= 6 && (amounts[i] > 0 || powers[k] < 2); f++)
                check(amounts[i], f, powers[k]);
    // The textbook form loses its digits next to the ends of the range.
    EXPECT(is_close(half_deviance(3, 2, 1 + 1e-13), textbook(3, exp(2), 1), 1e-11), "next to 1");
    EXPECT(is_close(half_deviance(3, 2, 2 - 1e-13), textbook(3, exp(2), 2), 1e-11), "next to 2");
    return failures > 0;
}
