// The optimiser's verdict, where NLopt succeeds and where it cannot.
#include "expect.h"
#include "numeric/array.h"
#include "numeric/optimize.h"

// A bowl about (1, 3). The context is a factor on its gradient, which is right only at 1.
static double bowl(const double *x, double *gradient, void *context) {
    const double factor = *(const double *)context;
    gradient[0] = factor * 2 * (x[0] - 1);
    gradient[1] = factor * 20 * (x[1] - 3);
    return square(x[0] - 1) + 10 * square(x[1] - 3);
}

static Minimum run(double factor, size_t evaluations, double *x) {
    const Search search = {.dimension = 2,
                           .lower = (double[]){-5, -5},
                           .upper = (double[]){5, 2},
                           .tolerance = 1e-12,
                           .gradient_tolerance = 1e-3,
                           .most_evaluations = evaluations};
    x[0] = x[1] = -4;
    return minimize(bowl, &factor, search, x);
}

int main(void) {
    double x[2];
    EXPECT(run(1, 100, x).converged && fabs(x[0] - 1) < 1e-4 && x[1] == 2, "ended at %g, %g", x[0],
           x[1]);
    EXPECT(!run(-1, 100, x).converged, "a failed line search passed for a minimum");
    EXPECT(!run(1, 1, x).converged, "one evaluation passed for a minimum");
    return failures > 0;
}
