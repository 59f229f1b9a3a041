#include "numeric/spline.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"

#include <gsl/gsl_bspline.h>
#include <gsl/gsl_version.h>

// The functions that are not zero at x, and the number of the first. GSL 2.8 renamed the call.
static int nonzero_basis(double x, gsl_vector *values, size_t *first, gsl_bspline_workspace *work) {
#if GSL_MAJOR_VERSION == 2 && GSL_MINOR_VERSION < 8
    size_t last = 0;
    return gsl_bspline_eval_nonzero(x, values, first, &last, work);
#else
    return gsl_bspline_basis(x, values, first, work);
#endif
}

Spline spline_new(const double *values, size_t count, size_t most_knots) {
    double *sorted = sorted_copy(values, count), *knots = NEW(double, most_knots);
    for (size_t k = 0; k < most_knots; k++)
        knots[k] = sorted[k * (count - 1) / (most_knots - 1)];
    const size_t distinct = drop_repeats(sorted, count);
    if (distinct <= most_knots) {
        FREE(knots);
        return (Spline){2, distinct, RESIZE(double, sorted, distinct)};
    }
    FREE(sorted);
    return (Spline){4, drop_repeats(knots, most_knots), knots};
}

size_t spline_size(const Spline *spline) {
    return spline->knot_count < 2 ? 0 : spline->knot_count + spline->order - 2;
}

void spline_basis(const Spline *spline, const double *x, size_t x_stride, size_t rows, double *out,
                  size_t out_stride) {
    if (spline_size(spline) == 0)
        return;
    gsl_bspline_workspace *work = gsl_bspline_alloc(spline->order, spline->knot_count);
    if (!work)
        fail("out of memory");
    const gsl_vector_view knots = gsl_vector_view_array(spline->knots, spline->knot_count);
    gsl_bspline_knots(&knots.vector, work);
    const double low = spline->knots[0], high = spline->knots[spline->knot_count - 1];
    for (size_t i = 0; i < rows; i++) {
        double nonzero[4] = {0};
        gsl_vector_view values = gsl_vector_view_array(nonzero, spline->order);
        size_t first = 0;
        if (nonzero_basis(fmin(fmax(x[i * x_stride], low), high), &values.vector, &first, work))
            nonzero[0] = NAN;
        for (size_t k = 0; k < spline->order; k++)
            out[i * out_stride + first + k] += nonzero[k];
    }
    gsl_bspline_free(work);
}
