// The logarithm of the expected improvement against quadrature, also where the value underflows.
#include "suggest/improvement.h"
#include "expect.h"
#include "numeric/array.h"

enum { STEPS = 200000 };

// E max(Z + z, 0) is φ(z) times the integral of t exp(zt − t²/2) over t > 0.
static double by_midpoints(double z) {
    const double step = (z < -4 ? 40 / -z : z + 16) / STEPS;
    double total = 0;
    for (int k = 0; k < STEPS; k++) {
        const double t = (k + 0.5) * step;
        total += step * t * exp(z * t - square(t) / 2);
    }
    return log(total) - (square(z) + log(2 * M_PI)) / 2;
}

int main(void) {
    static const double POINTS[] = {8, 2, 0, -1, -5, -12, -24.99, -25.01, -40, -1000};
    for (size_t k = 0; k < sizeof POINTS / sizeof *POINTS; k++)
        EXPECT(fabs(log_normal_improvement(POINTS[k]) - by_midpoints(POINTS[k])) < 1e-7, "at z %g",
               POINTS[k]);
    return failures > 0;
}
