#include "select/grid.h"

#include "base/message.h"
#include "base/number.h"
#include "numeric/array.h"

size_t grid_stride(const Grid *grid, size_t axis) {
    size_t stride = 1;
    for (size_t a = axis + 1; a < grid->count; a++)
        stride *= grid->axes[a].count;
    return stride;
}

size_t grid_size(const Grid *grid) {
    return grid->count == 0 ? 1 : grid->axes[0].count * grid_stride(grid, 0);
}

size_t grid_position(const Grid *grid, size_t candidate, size_t axis) {
    return candidate / grid_stride(grid, axis) % grid->axes[axis].count;
}

double grid_value(const Grid *grid, size_t candidate, size_t axis) {
    return grid->axes[axis].values[grid_position(grid, candidate, axis)];
}

void grid_apply(const Grid *grid, size_t candidate, void *settings) {
    for (size_t a = 0; a < grid->count; a++) {
        void *field = (char *)settings + grid->axes[a].offset;
        if (grid->axes[a].is_count)
            *(size_t *)field = (size_t)grid_value(grid, candidate, a);
        else
            *(double *)field = grid_value(grid, candidate, a);
    }
}

static void write_number(double value, char end, FILE *file) {
    char text[NUMBER_TEXT];
    number_print(value, text);
    fprintf(file, "%s%c", text, end);
}

void grid_write(const Grid *grid, const double *scores, const char *metric, FILE *file) {
    for (size_t a = 0; a < grid->count; a++)
        fprintf(file, "%s\t", grid->axes[a].name);
    fprintf(file, "%s\n", metric);
    for (size_t candidate = 0; candidate < grid_size(grid); candidate++) {
        for (size_t a = 0; a < grid->count; a++)
            write_number(grid_value(grid, candidate, a), '\t', file);
        write_number(scores[candidate], '\n', file);
    }
}

static bool makes_a_difference(const Grid *grid, const double *scores, size_t axis) {
    for (size_t candidate = 0; candidate < grid_size(grid); candidate++) {
        const size_t first =
            candidate - grid_position(grid, candidate, axis) * grid_stride(grid, axis);
        if (!(fabs(scores[candidate] - scores[first]) <= 1e-12 * fabs(scores[first])))
            return true;
    }
    return false;
}

void grid_review(const Grid *grid, const double *scores, size_t best) {
    for (size_t a = 0; a < grid->count; a++) {
        const Axis *axis = &grid->axes[a];
        const double value = grid_value(grid, best, a);
        const bool is_least = value == smallest(axis->values, axis->count);
        const bool is_greatest = value == largest(axis->values, axis->count);
        if (!makes_a_difference(grid, scores, a))
            warn("%s makes no difference to the cross-validated score, so its list tunes nothing",
                 axis->label);
        else if ((is_least && value > axis->least) || (is_greatest && value < axis->most))
            note("the best %s, %g, is at the edge of the grid; a %s value may be better",
                 axis->label, value, is_least ? "smaller" : "larger");
    }
}
