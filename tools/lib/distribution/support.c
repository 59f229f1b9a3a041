#include "distribution/support.h"

#include "base/memory.h"
#include "numeric/array.h"

// A value is common if this many rows have it, and this share of them.
static const double FEWEST_TIES = 10, LEAST_TIED_SHARE = 0.02;
// An atom above the least value takes more. A smaller one would tie many low quantiles to it.
static const double LEAST_HIGH_SHARE = 0.1;

enum { FEW_VALUES = 20 };
enum { BELOW, ABOVE };

// What the sorted targets show.
typedef struct {
    double least, greatest, mode;
    size_t distinct;
    bool are_whole;
} Targets;

static Targets targets_of(const Residuals *rows) {
    double *sorted = sorted_copy(rows->y, rows->n);
    Targets t = {.least = sorted[0], .greatest = sorted[rows->n - 1], .are_whole = true};
    for (size_t first = 0, end = 0, most = 0; first < rows->n; first = end) {
        while (end < rows->n && sorted[end] == sorted[first])
            end++;
        t.distinct++;
        t.are_whole &= sorted[first] == floor(sorted[first]);
        t.mode = end - first > most ? sorted[first] : t.mode;
        most = max_size(most, end - first);
    }
    FREE(sorted);
    return t;
}

static bool is_common(const Residuals *rows, double value, double share) {
    double ties = 0;
    for (size_t i = 0; i < rows->n; i++)
        ties += rows->y[i] == value;
    return ties >= fmax(FEWEST_TIES, share * (double)rows->n);
}

// Whether many targets would have been negative, had their errors gone the other way.
static bool presses_on_zero(const Residuals *rows) {
    double pressing = 0;
    for (size_t i = 0; i < rows->n; i++)
        pressing += 2 * rows->pred[i] < rows->y[i];
    return pressing >= FEWEST_TIES;
}

static double height_above(const Atom *atom, const Residuals *rows, size_t row) {
    return asinh((rows->pred[row] - atom->value) / (atom->unit * rows->scale[row]));
}

static void fit_side(Atom *atom, const Residuals *rows, size_t side) {
    Data data = {.n = rows->n,
                 .x = NEW(double, rows->n),
                 .y = NEW(double, rows->n),
                 .weight = COPY(double, rows->weight, rows->n)};
    for (size_t i = 0; i < rows->n; i++) {
        data.x[i] = height_above(atom, rows, i);
        data.y[i] = (side == BELOW ? rows->y[i] < atom->value : rows->y[i] > atom->value) ? 1 : -1;
    }
    atom->has_side[side] = largest(data.y, data.n) > 0;
    if (atom->has_side[side])
        require_success(platt_fit(&data, atom->side + side));
    data_free(&data);
}

static Atom atom_fit(const Residuals *rows, double value) {
    Atom atom = {.value = value};
    for (size_t i = 0; i < rows->n; i++)
        atom.unit += fabs(residual_at(rows, i)) / (double)rows->n;
    atom.unit = atom.unit > 0 ? atom.unit : 1;
    fit_side(&atom, rows, BELOW);
    fit_side(&atom, rows, ABOVE);
    return atom;
}

// Later rows may pass any value that earlier ones kept to, unless it is 0. Among whole numbers
// every value is common, so the atom is the least of them, unless 0 is the commonest.
Support support_fit(const Residuals *rows, bool are_counts) {
    const Targets t = targets_of(rows);
    const bool shows_range = !are_counts && !rows->time;
    const bool is_on_floor =
        (t.least == 0 || shows_range) && is_common(rows, t.least, LEAST_TIED_SHARE);
    const bool is_whole =
        t.are_whole && (are_counts || (double)t.distinct * FEWEST_TIES <= (double)rows->n);
    Support support = {.has_floor =
                           is_on_floor || are_counts || (t.least >= 0 && presses_on_zero(rows)),
                       .floor = is_on_floor ? t.least : 0,
                       .has_ceiling = shows_range && is_common(rows, t.greatest, LEAST_TIED_SHARE),
                       .ceiling = t.greatest,
                       .is_whole = is_whole,
                       .rounds = is_whole && (are_counts || t.distinct <= FEW_VALUES)};
    const double atom = is_whole && t.mode != 0 ? t.least : t.mode;
    support.has_atom = (atom == 0 || shows_range) &&
                       is_common(rows, atom, atom == t.least ? LEAST_TIED_SHARE : LEAST_HIGH_SHARE);
    if (support.has_atom)
        support.atom = atom_fit(rows, atom);
    return support;
}

// The shares of a row's distribution that lie below the atom, and at or below it.
typedef struct {
    double below, up_to;
} Step;

static Step step_at(const Atom *atom, const Residuals *rows, size_t row) {
    double chance[2] = {0};
    for (size_t side = BELOW; side <= ABOVE; side++)
        if (atom->has_side[side])
            chance[side] = platt_probability(atom->side + side, height_above(atom, rows, row));
    return (Step){.below = chance[BELOW], .up_to = fmax(1 - chance[ABOVE], chance[BELOW])};
}

double supported_quantile(const Support *support, const Residuals *rows, size_t row, double level,
                          double quantile) {
    if (support->has_atom) {
        const Step step = step_at(&support->atom, rows, row);
        if (level <= step.up_to)
            quantile = fmin(quantile, support->atom.value);
        if (level > step.below)
            quantile = fmax(quantile, support->atom.value);
    }
    if (support->has_floor)
        quantile = fmax(quantile, support->floor);
    if (support->has_ceiling)
        quantile = fmin(quantile, support->ceiling);
    return support->rounds ? round(quantile) : quantile;
}

double continuous_limit(const Support *support, double limit) {
    return support->is_whole ? floor(limit) + 0.5 : limit;
}

double supported_share(const Support *support, const Residuals *rows, size_t row, double limit,
                       double share) {
    if (support->has_floor && limit < support->floor)
        return 0;
    if (support->has_ceiling && limit >= support->ceiling)
        return 1;
    if (!support->has_atom)
        return share;
    const Step step = step_at(&support->atom, rows, row);
    if (limit < support->atom.value)
        return fmin(share, step.below);
    return limit == support->atom.value ? step.up_to : fmax(share, step.up_to);
}

static void store_atom(Archive *file, Atom *atom) {
    store_number(file, "value", &atom->value);
    store_number(file, "unit", &atom->unit);
    archive_check(file, atom->unit > 0, "unit");
    for (size_t side = BELOW; side <= ABOVE; side++) {
        store_flag(file, "has-side", atom->has_side + side);
        if (atom->has_side[side])
            platt_store(file, atom->side + side);
    }
}

void support_store(Archive *file, Support *support) {
    store_optional_flag(file, "has-floor", &support->has_floor);
    if (support->has_floor)
        store_number(file, "floor", &support->floor);
    store_optional_flag(file, "has-ceiling", &support->has_ceiling);
    if (support->has_ceiling)
        store_number(file, "ceiling", &support->ceiling);
    store_optional_flag(file, "whole-values", &support->is_whole);
    store_optional_flag(file, "rounds", &support->rounds);
    store_optional_flag(file, "atom", &support->has_atom);
    if (support->has_atom)
        store_atom(file, &support->atom);
}
