#include "plot/axis.h"

#include "base/memory.h"
#include "base/number.h"

Extent extent_with(Extent extent, const double *values, size_t count) {
    for (size_t k = 0; k < count; k++)
        extent = (Extent){fmin(extent.low, values[k]), fmax(extent.high, values[k])};
    return extent;
}

static double magnitude(Extent extent) {
    return fmax(fabs(extent.low), fabs(extent.high));
}

Extent extent_widened(Extent extent, double share) {
    const double size = magnitude(extent), length = extent_length(extent);
    if (length < 0 || size < 1e-100)
        return (Extent){-1, 1};
    const double margin = length > 1e-12 * size ? share * length : size / 10;
    return (Extent){extent.low - margin, extent.high + margin};
}

Extent axis_range(const Axis *axis) {
    return extent_widened(axis->extent, axis->is_tight ? 0 : 0.03);
}

// A step is 1, 2 or 5 times a power of ten.
static double round_step(double least) {
    const double power = pow(10, floor(log10(least))), ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

// A tick has the digits that tell it from its neighbours, and an exponent only to spare many zeros.
static size_t print_tick(char text[NUMBER_TEXT], double value, double step, Extent range) {
    const int last = (int)floor(log10(step) + 1e-9), first = (int)floor(log10(magnitude(range)));
    if (value == 0)
        return (size_t)snprintf(text, NUMBER_TEXT, "0");
    if (first < -4 || (first > 6 && last > 5))
        return (size_t)snprintf(text, NUMBER_TEXT, "%.*e",
                                (int)fmax(0, floor(log10(fabs(value)) + 1e-14) - last), value);
    return (size_t)snprintf(text, NUMBER_TEXT, "%.*f", last < 0 ? -last : 0, value);
}

static double step_that_fits(Extent range, size_t ticks, size_t room) {
    for (;; ticks--) {
        const double step = round_step(extent_length(range) / (double)ticks);
        char text[NUMBER_TEXT];
        const double width =
            2 + (range.low < 0) + (double)print_tick(text, magnitude(range), step, range);
        if (ticks <= 3 || width * extent_length(range) / step <= (double)room)
            return step;
    }
}

size_t axis_write(FILE *out, const Axis *axis, size_t ticks, size_t room) {
    const Extent range = axis_range(axis);
    fprintf(out, "set %srange [%.17e:%.17e]\n", axis->name, range.low, range.high);
    if (axis->categories > 0)
        return 0;
    const double step = step_that_fits(range, ticks, room);
    const long first = lround(ceil(range.low / step)), last = lround(floor(range.high / step));
    fprintf(out, "set %stics (", axis->name);
    size_t widest = 0;
    for (long k = first; k <= last; k++) {
        char text[NUMBER_TEXT];
        widest = max_size(widest, print_tick(text, (double)k * step, step, range));
        fprintf(out, "%s\"%s\" %.17e", k > first ? ", " : "", text, (double)k * step);
    }
    fputs(")\n", out);
    return widest;
}
