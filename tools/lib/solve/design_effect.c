#include "solve/design_effect.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <float.h>

static const double LEAST_FREEDOM = 0.1; // of the residuals, where the fit takes up all the rest

typedef struct {
    double between, total;
} Squares;

// The weighted sums of squares of the groups' means, and of the values, about `center`.
static Squares squares_of(const Grouping *grouping, const double *values, const double *weight,
                          size_t n, double center) {
    double *sums = NEW(double, grouping->count), *masses = NEW(double, grouping->count);
    Squares squares = {0};
    for (size_t i = 0; i < n; i++) {
        sums[grouping->group[i]] += weight[i] * (values[i] - center);
        masses[grouping->group[i]] += weight[i];
        squares.total += weight[i] * square(values[i] - center);
    }
    for (size_t g = 0; g < grouping->count; g++)
        squares.between += masses[g] > 0 ? square(sums[g]) / masses[g] : 0;
    FREE(sums);
    FREE(masses);
    return squares;
}

static double share_between(const Grouping *grouping, const Data *design, size_t first,
                            size_t count) {
    Squares all = {0};
    for (size_t d = first; d < first + count; d++) {
        double *values = column_of(design->x, design->n, design->p, d);
        const Squares own = squares_of(grouping, values, design->weight, design->n,
                                       weighted_mean(values, design->weight, design->n));
        all.between += own.between;
        all.total += own.total;
        FREE(values);
    }
    return all.total > 0 ? all.between / all.total : 0;
}

Grouping grouping_new(const Glm *glm, const size_t *group) {
    const Penalty *penalty = &glm->penalty;
    const Grouping grouping = {group, count_codes(group, glm->data.n), NEW(double, penalty->count)};
    for (size_t k = 0, at = 1; k < penalty->count; at += penalty->blocks[k++].rows)
        grouping.between[k] = share_between(&grouping, &glm->data, at, penalty->blocks[k].rows);
    return grouping;
}

void grouping_free(Grouping *grouping) {
    FREE(grouping->between);
}

// Of the working residuals, as in iteratively reweighted least squares.
static Squares residual_squares(const Grouping *grouping, const Glm *glm) {
    const Data *data = &glm->data;
    const Matrix f = glm_scores(glm);
    double *residual = NEW(double, data->n), *weight = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++) {
        const Loss loss = loss_at(glm, i, f.at[i]);
        const double curvature = fmax(loss.curvature, DBL_EPSILON);
        residual[i] = loss.slope / curvature;
        weight[i] = data->weight[i] * curvature;
    }
    const Squares squares = squares_of(grouping, residual, weight, data->n, 0);
    FREE(residual);
    FREE(weight);
    matrix_free(f);
    return squares;
}

double *design_effects(const Grouping *grouping, const Glm *glm, const double *freedom) {
    const size_t blocks = glm->penalty.count;
    const double rows = (double)glm->data.n, groups = (double)grouping->count;
    const double used = sum(freedom, blocks),
                 used_between = dot(freedom, grouping->between, blocks);
    const Squares squares = residual_squares(grouping, glm);
    const double overall = squares.total / fmax(rows - 1 - used, LEAST_FREEDOM),
                 between = squares.between / fmax(groups - 1 - used_between, LEAST_FREEDOM),
                 within = (squares.total - squares.between) /
                          fmax(rows - groups - (used - used_between), LEAST_FREEDOM);
    double *effects = NEW(double, blocks);
    for (size_t k = 0; k < blocks; k++)
        effects[k] = fmax(1, (within + grouping->between[k] * (between - within)) / overall);
    return effects;
}
