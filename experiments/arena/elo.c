// elo ANCHOR: rates the methods in a table of `table`, `method`, `error` and `seconds` on stdin.
//
// Every pair of methods plays once on every table, and the lower error wins. A tie is half a win,
// and an error that is missing loses to any other. In the Bradley–Terry model, i beats j with
// probability σ(sᵢ − sⱼ). As all pairs play equally often, the likelihood of the strengths s
// depends only on each method's total of wins. The interval comes from resampling the tables.
#include "base/memory.h"
#include "cli/blas.h"
#include "cli/console.h"
#include "numeric/array.h"
#include "numeric/matrix.h"
#include "numeric/random.h"
#include "table/cells.h"
#include "table/levels.h"
#include "table/tsv_read.h"

#include <omp.h>

enum { RESAMPLES = 1000, SEED = 0, MOST_NEWTON_STEPS = 100 };
static const double ANCHOR_ELO = 1000, ELO_PER_TENFOLD_ODDS = 400;
static const double TAIL = 0.025;         // on each side of the interval
static const double SMALLEST_STEP = 1e-6; // in log odds

typedef struct {
    Levels methods, tables;
    size_t anchor;
    Matrix errors, seconds; // tables × methods; a missing error is infinite
    Matrix wins;            // methods × tables
} Tournament;

static Levels levels_in(const Table *table, const char *name) {
    const Column *column = table_require(table, name, "for the Elo");
    require_present(column, NULL, table->rows, "each row needs one");
    return column_levels(column, NULL, table->rows);
}

static void read_results(const Table *table, Tournament *t) {
    const Column *error = table_require(table, "error", "for the Elo");
    double *seconds =
        column_numbers(table_require(table, "seconds", "for the Elo"), NULL, table->rows, "");
    matrix_fill(t->errors, NAN);
    for (size_t row = 0; row < table->rows; row++) {
        const size_t i = t->tables.code[row], j = t->methods.code[row];
        double *value = entry(t->errors, i, j);
        if (!isnan(*value))
            fail("%s has two rows on %s", t->methods.names[j], t->tables.names[i]);
        if (cell_is_missing(error, row))
            *value = INFINITY;
        else if (!cell_number(error, row, value))
            fail_at_cell(error, row, "is not a number");
        *entry(t->seconds, i, j) = seconds[row];
    }
    FREE(seconds);
}

static double wins_on(const Tournament *t, size_t table, size_t method) {
    const double own = *entry(t->errors, table, method);
    if (isnan(own))
        fail("%s has no row on %s", t->methods.names[method], t->tables.names[table]);
    double wins = 0;
    for (size_t rival = 0; rival < t->methods.count; rival++) {
        const double other = *entry(t->errors, table, rival);
        if (rival != method)
            wins += own == other ? 0.5 : own < other;
    }
    return wins;
}

static Tournament tournament_of(const Table *table, const char *anchor) {
    Tournament t = {.methods = levels_in(table, "method"), .tables = levels_in(table, "table")};
    t.anchor = find_label(anchor, t.methods.names, t.methods.count);
    if (t.anchor == ABSENT)
        fail("there is no method '%s' to anchor the scale", anchor);
    t.errors = matrix_new(t.tables.count, t.methods.count);
    t.seconds = matrix_new(t.tables.count, t.methods.count);
    t.wins = matrix_new(t.methods.count, t.tables.count);
    read_results(table, &t);
    for (size_t i = 0; i < t.tables.count; i++)
        for (size_t j = 0; j < t.methods.count; j++)
            *entry(t.wins, j, i) = wins_on(&t, i, j);
    return t;
}

static void tournament_free(Tournament *t) {
    levels_free(&t->methods);
    levels_free(&t->tables);
    matrix_free(t->errors);
    matrix_free(t->seconds);
    matrix_free(t->wins);
}

// The strengths at which each of n methods expects its `wins` a table, by Newton's method. Only
// their differences count, so a matrix of ones is added to the Hessian, which keeps their sum at 0.
static double *bradley_terry(const double *wins, size_t n) {
    double *strength = NEW(double, n), *step = NEW(double, n);
    const Matrix hessian = matrix_new(n, n);
    size_t steps = 0;
    do {
        matrix_fill(hessian, 1);
        for (size_t i = 0; i < n; i++) {
            step[i] = wins[i];
            for (size_t j = 0; j < i; j++) {
                const double p = sigmoid(strength[i] - strength[j]), variance = p * (1 - p);
                step[i] -= p;
                step[j] -= 1 - p;
                *entry(hessian, i, i) += variance;
                *entry(hessian, j, j) += variance;
                *entry(hessian, i, j) -= variance;
            }
        }
        if (++steps > MOST_NEWTON_STEPS || !cholesky(hessian))
            fail("the ratings do not converge");
        cholesky_solve(hessian, vector_view(step, n));
        add_multiple(strength, 1, step, n);
    } while (dot(step, step, n) > square(SMALLEST_STEP));
    matrix_free(hessian);
    FREE(step);
    return strength;
}

// Some neighbours in the rising order of wins, from `first` up to `end`.
typedef struct {
    size_t first, end;
} League;

// If the k weakest methods won only their games among themselves, the rest are infinitely stronger.
// Such gaps cut the methods into leagues, and this is the anchor's. Wins are halves, so sum
// exactly.
static League anchor_league(const double *wins, const size_t *order, const Tournament *t) {
    League league = {.first = 0, .end = 0};
    double won = 0;
    bool has_anchor = false;
    while (league.end < t->methods.count) {
        const size_t method = order[league.end], k = ++league.end;
        won += wins[method];
        has_anchor |= method == t->anchor;
        if (2 * won > (double)(t->tables.count * k * (k - 1)))
            continue;
        if (has_anchor)
            break;
        league.first = k;
    }
    return league;
}

// Each method's Elo, from its total of wins on as many tables as the tournament has.
static void rate(const Tournament *t, const double *wins, double *elo) {
    const size_t n = t->methods.count;
    size_t *order = sort_order(wins, n);
    const League league = anchor_league(wins, order, t);
    const size_t *members = order + league.first, size = league.end - league.first;

    double *league_wins = NEW(double, size);
    for (size_t k = 0; k < size; k++)
        league_wins[k] = wins[members[k]] / (double)t->tables.count - (double)league.first;
    double *strength = bradley_terry(league_wins, size);

    for (size_t k = 0; k < n; k++)
        elo[order[k]] = k < league.first ? -INFINITY : INFINITY;
    for (size_t k = 0; k < size; k++)
        elo[members[k]] = strength[k] * ELO_PER_TENFOLD_ODDS / M_LN10;
    const double shift = ANCHOR_ELO - elo[t->anchor];
    for (size_t j = 0; j < n; j++)
        elo[j] += shift;
    FREE(strength);
    FREE(league_wins);
    FREE(order);
}

// The ratings on the tables as they are, or with a generator on a resample of them.
static void play(const Tournament *t, Random *random, double *elo) {
    double *wins = NEW(double, t->methods.count);
    for (size_t i = 0; i < t->tables.count; i++) {
        const size_t table = random ? random_below(random, t->tables.count) : i;
        add_multiple(wins, 1, entry(t->wins, 0, table), t->methods.count);
    }
    rate(t, wins, elo);
    FREE(wins);
}

// `resampled` is methods × resamples.
static void print_method(const Tournament *t, size_t method, double elo, Matrix resampled) {
    double *draws = column_of(resampled.at, RESAMPLES, resampled.rows, method);
    double *ratings = sorted_copy(draws, RESAMPLES);
    double *seconds = sorted_copy(entry(t->seconds, 0, method), t->tables.count);
    const size_t outside = (size_t)(TAIL * RESAMPLES);
    printf("%s\t%.0f\t%.0f\t%.0f\t%.6g\n", t->methods.names[method], elo, ratings[outside],
           ratings[RESAMPLES - 1 - outside], quantile(seconds, t->tables.count, 0.5));
    FREE(seconds);
    FREE(ratings);
    FREE(draws);
}

static void print_ratings(const Tournament *t) {
    const size_t n = t->methods.count;
    double *elo = NEW(double, n);
    play(t, NULL, elo);

    const Matrix resampled = matrix_new(n, RESAMPLES);
    Random *random = random_new(SEED);
    for (size_t r = 0; r < RESAMPLES; r++)
        play(t, random, entry(resampled, 0, r));

    size_t *order = falling_order(elo, n);
    puts("method\telo\tlow\thigh\tmedian_seconds");
    for (size_t k = 0; k < n; k++)
        print_method(t, order[k], elo[order[k]], resampled);
    FREE(order);
    random_free(random);
    matrix_free(resampled);
    FREE(elo);
}

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    console_start("elo");
    omp_set_num_threads(1); // the matrices are too small to share
    if (argc != 2)
        fail_usage("usage: elo ANCHOR");
    TsvReader reader = tsv_open(stdin, "stdin");
    Table *table = tsv_read(&reader, SIZE_MAX);
    Tournament tournament = tournament_of(table, argv[1]);
    print_ratings(&tournament);
    tournament_free(&tournament);
    table_free(table);
    tsv_close(&reader);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
