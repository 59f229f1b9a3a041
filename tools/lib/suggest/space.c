#include "suggest/space.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

#include <math.h>

static const double RESOLUTION = 1e-4; // of a range, to within which its values are written
static const double SLACK = 1e-12;

void space_add(Space *space, Factor factor) {
    for (size_t d = 0; d < space->count; d++)
        if (text_equals(space->factors[d].name, factor.name))
            fail_usage("'%.200s' has two ranges", factor.name);
    space->factors = RESIZE(Factor, space->factors, space->count + 1);
    space->factors[space->count++] = factor;
}

void factor_free(Factor *factor) {
    FREE(factor->name);
    texts_free(factor->levels, factor->level_count);
}

void space_free(Space *space) {
    for (size_t d = 0; d < space->count; d++)
        factor_free(space->factors + d);
    FREE(space->factors);
}

size_t space_settings(const Space *space) {
    size_t count = 0;
    for (size_t d = 0; d < space->count; d++)
        count += !space->factors[d].is_name;
    return count;
}

double factor_size(const Factor *factor) {
    return factor->levels     ? (double)factor->level_count
           : factor->is_whole ? factor->high - factor->low + 1
                              : INFINITY;
}

static double on_scale(const Factor *factor, double value) {
    return factor->is_log ? log(value) : value;
}

// The whole numbers at the ends get as much room as the others.
static double end_of(const Factor *factor, bool is_high) {
    const double margin = factor->is_whole ? 0.5 : 0;
    return on_scale(factor, is_high ? factor->high + margin : factor->low - margin);
}

double factor_coordinate(const Factor *factor, double value) {
    return (on_scale(factor, value) - end_of(factor, false)) /
           (end_of(factor, true) - end_of(factor, false));
}

double factor_value(const Factor *factor, double coordinate) {
    if (coordinate <= 0 || coordinate >= 1)
        return coordinate <= 0 ? factor->low : factor->high;
    const double width = end_of(factor, true) - end_of(factor, false),
                 scaled = end_of(factor, false) + coordinate * width;
    const double value = factor->is_log ? exp(scaled) : scaled;
    const double digits =
        factor->is_whole ? 0 : -floor(log10(RESOLUTION * width * (factor->is_log ? value : 1)));
    const double unit = pow(10, fmin(fabs(digits), 300));
    return fmin(
        fmax(digits > 0 ? round(value * unit) / unit : round(value / unit) * unit, factor->low),
        factor->high);
}

size_t factor_level(const Factor *factor, double coordinate) {
    return (size_t)fmin(fmax(coordinate * factor_size(factor), 0), factor_size(factor) - 1);
}

double middle_of_level(const Factor *factor, size_t level) {
    return ((double)level + 0.5) / factor_size(factor);
}

double factor_snap(const Factor *factor, double coordinate) {
    return factor->levels ? middle_of_level(factor, factor_level(factor, coordinate))
                          : factor_coordinate(factor, factor_value(factor, coordinate));
}

static bool allows(const Factor *factor, double coordinate) {
    return isinf(factor_size(factor)) ? coordinate >= -SLACK && coordinate <= 1 + SLACK
                                      : fabs(coordinate - factor_snap(factor, coordinate)) <= SLACK;
}

const Factor *factor_against(const Space *space, const double *point) {
    for (size_t d = 0; d < space->count && !space->has_no_limits; d++)
        if (!space->factors[d].is_name && !allows(space->factors + d, point[d]))
            return space->factors + d;
    return NULL;
}
