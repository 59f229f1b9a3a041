#include "study/course.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <math.h>

static const double MOST_SPACING = 2, ROUNDING = 1e-3;

// The usual step is the lower quartile, which a few values with more digits do not move.
static size_t count_regular(const double *sorted, size_t count) {
    if (count < 2)
        return 0;
    double *gaps = NEW(double, count - 1);
    for (size_t k = 1; k < count; k++)
        gaps[k - 1] = sorted[k] - sorted[k - 1];
    double *steps = sorted_copy(gaps, count - 1);
    const double usual = steps[(count - 1) / 4];
    size_t regular = 0;
    for (size_t k = 0; k < count - 1; k++)
        regular += fabs(steps[k] - usual) < ROUNDING * usual;
    FREE(steps);
    FREE(gaps);
    return regular;
}

Course course_of(const double *values, size_t count) {
    Course course = {INFINITY, -INFINITY, .are_whole = true};
    double last = NAN, *known = NEW(double, count);
    size_t found = 0;
    for (const double *value = values; value < values + count; value++) {
        if (isnan(*value))
            continue;
        course.least = fmin(course.least, *value);
        course.greatest = fmax(course.greatest, *value);
        course.rises += *value > last;
        course.falls += *value < last;
        course.are_whole = course.are_whole && *value == floor(*value);
        last = known[found++] = *value;
    }
    double *sorted = sorted_copy(known, found);
    course.distinct = drop_repeats(sorted, found);
    course.regular = count_regular(sorted, course.distinct);
    FREE(sorted);
    FREE(known);
    return course;
}

bool is_monotone(const Course *course) {
    return course->rises == 0 || course->falls == 0;
}

bool is_dense(const Course *course) {
    return course->are_whole &&
           course->greatest - course->least < MOST_SPACING * (double)course->distinct;
}
