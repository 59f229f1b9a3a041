#include "study/checks/quick_learner.h"

#include "base/hash.h"
#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/random.h"

enum {
    BACKFITTING_SWEEPS = 8,
    TREES = 20,
    MOST_SPLITS_TRIED = 12,
    FEWEST_TO_SPLIT = 5,
    MOST_DEPTH = 40
};
static const double LEVEL_PENALTY = 2; // shrinks a level's effect as so many rows of 0 would

typedef struct {
    size_t *at, count;
} Rows;

// No model is kept. Each step is fitted to the residuals of the fitted rows, and at once subtracted
// from the residuals of all rows.
typedef struct {
    const QuickData *data;
    Rows fitted, predicted;
    double *residual;
    double *forest;         // what the trees add, for the predicted rows
    double *totals, *lefts; // sums of the residuals in a node and in its left child, by output
    Random *random;
} Fit;

// A feature's part in the additive fit: in row i it is basis[i] times the coefficient of slot[i].
typedef struct {
    double *basis, *coefficients, penalty;
    size_t *slot, slots;
} Term;

static double *z_scores(const Fit *fit, const QuickFeature *feature) {
    double *known = NEW(double, fit->fitted.count), *z = NEW(double, fit->data->rows);
    size_t count = 0;
    for (size_t k = 0; k < fit->fitted.count; k++)
        if (isfinite(feature->values[fit->fitted.at[k]]))
            known[count++] = feature->values[fit->fitted.at[k]];
    const double least = smallest(known, count), greatest = count ? largest(known, count) : 0;
    const Moments m = count > 0 ? moments(known, count, 1) : (Moments){0};
    for (size_t i = 0; m.sd > 0 && i < fit->data->rows; i++) {
        const double value = feature->values[i];
        const double kept = feature->extrapolates ? value : fmin(fmax(value, least), greatest);
        z[i] = isfinite(value) ? (kept - m.mean) / m.sd : 0;
    }
    FREE(known);
    return z;
}

// A NULL feature gives the intercept.
static Term term_of(const Fit *fit, const QuickFeature *feature) {
    const size_t n = fit->data->rows, levels = feature ? feature->levels : 0;
    Term term = {.slot = NEW(size_t, n), .slots = max_size(levels, 1)};
    term.coefficients = NEW(double, term.slots * fit->data->outputs);
    term.basis = feature && levels == 0 ? z_scores(fit, feature) : filled(n, 1);
    if (feature)
        term.penalty = levels > 0 ? LEVEL_PENALTY : (double)fit->data->count / 2;
    for (size_t i = 0; levels > 0 && i < n; i++)
        term.slot[i] = (size_t)feature->values[i];
    return term;
}

static void backfit(const Fit *fit, const Term *term) {
    const size_t width = fit->data->outputs;
    double *step = NEW(double, term->slots *width), *mass = filled(term->slots, term->penalty);
    for (const size_t *i = fit->fitted.at; i < fit->fitted.at + fit->fitted.count; i++) {
        mass[term->slot[*i]] += square(term->basis[*i]);
        for (size_t c = 0; c < width; c++)
            step[term->slot[*i] * width + c] += term->basis[*i] * fit->residual[*i * width + c];
    }
    for (size_t k = 0; k < term->slots * width; k++) {
        step[k] = (step[k] - term->penalty * term->coefficients[k]) / mass[k / width];
        term->coefficients[k] += step[k];
    }
    for (size_t i = 0; i < fit->data->rows; i++)
        for (size_t c = 0; c < width; c++)
            fit->residual[i * width + c] -= term->basis[i] * step[term->slot[i] * width + c];
    FREE(mass);
    FREE(step);
}

static void fit_additive(const Fit *fit) {
    const QuickData *data = fit->data;
    Term *terms = NEW(Term, data->count + 1);
    size_t count = 0;
    terms[count++] = term_of(fit, NULL);
    for (size_t d = 0; d < data->count; d++)
        if (!data->features[d].is_unused)
            terms[count++] = term_of(fit, &data->features[d]);
    for (size_t k = 0; k < BACKFITTING_SWEEPS * count; k++)
        backfit(fit, &terms[k % count]);
    for (const Term *term = terms; term < terms + count; term++) {
        FREE(term->basis);
        FREE(term->coefficients);
        FREE(term->slot);
    }
    FREE(terms);
}

// A split separates two values of a feature. Any other level goes to the side that its hash picks.
typedef struct {
    const QuickFeature *feature; // NULL for no split
    double left, right, salt;
} Split;

static bool goes_left(const Split *split, size_t row) {
    const double value = split->feature->values[row];
    if (split->feature->levels == 0)
        return value <= split->left;
    return value == split->left ||
           (value != split->right && hash_number(value + split->salt) >> 31);
}

static Split random_split(const Fit *fit, Rows rows) {
    const QuickFeature *feature = &fit->data->features[random_below(fit->random, fit->data->count)];
    const double one = feature->values[rows.at[random_below(fit->random, rows.count)]];
    const size_t start = random_below(fit->random, rows.count);
    for (size_t k = 0; k < rows.count && !feature->is_unused; k++) {
        const double other = feature->values[rows.at[(start + k) % rows.count]];
        if (other != one)
            return (Split){feature, fmin(one, other), fmax(one, other),
                           random_uniform(fit->random)};
    }
    return (Split){0};
}

// The reduction in squared error, up to a constant. fit->totals must hold the sums of these rows.
static double gain_of(const Fit *fit, const Split *split, Rows rows) {
    const size_t width = fit->data->outputs;
    double left = 0, gain = 0;
    memset(fit->lefts, 0, width * sizeof(double));
    for (const size_t *i = rows.at; i < rows.at + rows.count; i++) {
        const double is_left = goes_left(split, *i);
        left += is_left;
        for (size_t c = 0; c < width; c++)
            fit->lefts[c] += is_left * fit->residual[*i * width + c];
    }
    for (size_t c = 0; c < width; c++)
        gain += square(fit->lefts[c]) / left +
                square(fit->totals[c] - fit->lefts[c]) / ((double)rows.count - left);
    return gain;
}

static Split best_split(const Fit *fit, Rows rows) {
    Split best = {0};
    double most = -1;
    for (size_t k = 0; k < min_size(2 * fit->data->count, MOST_SPLITS_TRIED); k++) {
        const Split split = random_split(fit, rows);
        const double gain = split.feature ? gain_of(fit, &split, rows) : -1;
        if (gain > most) {
            most = gain;
            best = split;
        }
    }
    return best;
}

// Moves the rows that go left to the front, and returns them. The others remain in `rows`.
static Rows take_left(const Split *split, Rows *rows) {
    Rows left = {rows->at, 0};
    for (size_t k = 0; k < rows->count; k++) {
        const size_t row = rows->at[k];
        if (goes_left(split, row)) {
            rows->at[k] = left.at[left.count];
            left.at[left.count++] = row;
        }
    }
    *rows = (Rows){rows->at + left.count, rows->count - left.count};
    return left;
}

// NOLINTNEXTLINE(misc-no-recursion): it ends at MOST_DEPTH
static void grow(const Fit *fit, Rows fitted, Rows predicted, size_t depth) {
    const size_t width = fit->data->outputs;
    if (predicted.count == 0)
        return;
    memset(fit->totals, 0, width * sizeof(double));
    for (size_t k = 0; k < fitted.count; k++)
        for (size_t c = 0; c < width; c++)
            fit->totals[c] += fit->residual[fitted.at[k] * width + c];
    const bool is_leaf = fitted.count < FEWEST_TO_SPLIT || depth == MOST_DEPTH;
    const Split split = is_leaf ? (Split){0} : best_split(fit, fitted);
    if (!split.feature) {
        for (size_t k = 0; k < predicted.count; k++)
            add_multiple(fit->forest + predicted.at[k] * width, 1.0 / TREES / (double)fitted.count,
                         fit->totals, width);
        return;
    }
    const Rows fitted_left = take_left(&split, &fitted),
               predicted_left = take_left(&split, &predicted);
    grow(fit, fitted_left, predicted_left, depth + 1);
    grow(fit, fitted, predicted, depth + 1);
}

static Fit fit_for(const QuickData *data, const size_t *folds, size_t fold, bool is_forward) {
    const size_t n = data->rows, width = data->outputs;
    Fit fit = {.data = data,
               .fitted = {.at = NEW(size_t, n)},
               .predicted = {.at = NEW(size_t, n)},
               .residual = COPY(double, data->y, n *width),
               .forest = NEW(double, n *width),
               .totals = NEW(double, width),
               .lefts = NEW(double, width),
               .random = random_new(fold)};
    for (size_t i = 0; i < n; i++)
        if (folds[i] == fold)
            fit.predicted.at[fit.predicted.count++] = i;
        else if (folds[i] < fold || !is_forward)
            fit.fitted.at[fit.fitted.count++] = i;
    random_shuffle(fit.random, fit.fitted.at, fit.fitted.count);
    return fit;
}

static void fit_free(const Fit *fit) {
    FREE(fit->fitted.at);
    FREE(fit->predicted.at);
    FREE(fit->residual);
    FREE(fit->forest);
    FREE(fit->totals);
    FREE(fit->lefts);
    random_free(fit->random);
}

static void predict_fold(const Fit *fit, double *residuals) {
    const size_t width = fit->data->outputs;
    fit_additive(fit);
    for (size_t tree = 0; tree < TREES && fit->data->count > 0; tree++)
        grow(fit, fit->fitted, fit->predicted, 0);
    for (const size_t *i = fit->predicted.at; i < fit->predicted.at + fit->predicted.count; i++)
        for (size_t k = *i * width; k < (*i + 1) * width; k++)
            residuals[k] = fit->residual[k] - fit->forest[k];
}

double *quick_residuals(const QuickData *data, const RowStructure *rows, size_t most_fitted) {
    const size_t count = min_size(QUICK_FOLDS, count_units(rows));
    size_t *folds = partition_rows(rows, count, 0);
    double *residuals = filled(data->rows * data->outputs, NAN);
    for (size_t fold = rows->time ? FIRST_FORWARD_FOLD : 0; fold < count; fold++) {
        Fit fit = fit_for(data, folds, fold, rows->time != NULL);
        fit.fitted.count = min_size(fit.fitted.count, most_fitted);
        if (fit.fitted.count > 0)
            predict_fold(&fit, residuals);
        fit_free(&fit);
    }
    FREE(folds);
    return residuals;
}

double *losses_and_free(const QuickData *data, double *residuals) {
    const size_t width = data->outputs;
    double *losses = NEW(double, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        losses[i] = dot(residuals + i * width, residuals + i * width, width);
    FREE(residuals);
    return losses;
}

double *quick_losses(const QuickData *data, const RowStructure *rows) {
    return losses_and_free(data, quick_residuals(data, rows, SIZE_MAX));
}
