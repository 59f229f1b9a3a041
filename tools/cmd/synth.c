#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "eval/synthetic.h"
#include "numeric/array.h"
#include "table/cells.h"

enum { BLOBS, MOONS, FRIEDMAN, SINE, GRID, REDRAW };

static const char *const KINDS[] = {"blobs", "moons", "friedman", "sine", "grid", "redraw", NULL};

static const struct {
    Generator *generate;
    size_t rows, features;
    double noise;
} PROBLEMS[] = {[BLOBS] = {synthetic_blobs, 240, 2, 0.85},
                [MOONS] = {synthetic_moons, 400, 2, 0.25},
                [FRIEDMAN] = {synthetic_friedman, 1000, 10, 1},
                [SINE] = {synthetic_sine, 30, 1, 0.2},
                [GRID] = {NULL, 10000, 2, 0}};

static int kind = -1;
static size_t rows = UNSET, features = UNSET, seed = 0;
static double noise = NAN, from = -1, to = 1;

static const Option KIND = {"KIND", NULL, "what to make", .choice = &kind, .choices = KINDS};

static const Option OPTIONS[] = {
    {"rows", "N", "how many (default 240 blobs, 400 moons, 1000 friedman, 30 sine, 10000 grid)",
     .count = &rows, .range = BETWEEN(1, 1e9)},
    {"noise", "SD", "of the normal noise (default 0.85 blobs, 0.25 moons, 1 friedman, 0.2 sine)",
     .number = &noise, .range = BETWEEN(0, 1e6)},
    {"features", "P", "how many (default 2 blobs, 10 friedman, 2 grid)", .count = &features,
     .range = BETWEEN(1, MOST_COLUMNS - 2)},
    {"from", "X", "where a grid starts", .number = &from, .range = BETWEEN(-1e100, 1e100)},
    {"to", "X", "where a grid ends", .number = &to, .range = BETWEEN(-1e100, 1e100)},
    {"seed", "N", "of the random numbers", .count = &seed, .range = SEEDS},
    {0}};

static Tool tool = {
    .name = "synth",
    .summary = "make a table whose truth is known",
    .description =
        "Writes features x1, x2, ... and .y. blobs and moons have two classes, with the true "
        "P(positive) in .eta; friedman and sine are regressions. grid is an even lattice with no "
        "target, for drawing a model. redraw reads a table instead: it takes its .prob as the true "
        ".eta and draws .y afresh, which gives real features a known truth.",
    .example = "kp synth moons --rows 1000 --noise 0.3",
    .operand = &KIND,
    .groups = {OPTIONS}};

static Table *table_of(double *x, size_t n, size_t p) {
    Table *table = table_new(n);
    for (size_t d = 0; d < p; d++) {
        char *name = text_format("x%zu", d + 1);
        column_set_numbers(table_append(table, name), column_of(x, n, p, d));
        free(name);
    }
    free(x);
    return table;
}

// Has as many points on each side as `n` allows.
static Table *lattice(size_t n, size_t p) {
    const size_t side = (size_t)(pow((double)n, 1 / (double)p) + 1e-9);
    if (side < 2)
        fail_usage("--rows %zu is too few for a grid of %zu features", n, p);
    n = (size_t)llround(pow((double)side, (double)p));
    double *x = NEW(double, n *p);
    for (size_t i = 0; i < n; i++)
        for (size_t d = 0, rest = i; d < p; d++, rest /= side)
            x[i * p + d] = from + (to - from) * (double)(rest % side) / (double)(side - 1);
    return table_of(x, n, p);
}

static Table *generate(Random *random) {
    const size_t n = rows == UNSET ? PROBLEMS[kind].rows : rows;
    const size_t p = features == UNSET ? PROBLEMS[kind].features : features;
    if (kind == FRIEDMAN ? p < 5 : (kind == MOONS || kind == SINE) && p != PROBLEMS[kind].features)
        fail_usage("--features: %s cannot have %zu", KINDS[kind], p);
    memory_require(2 * bytes_for(n, p + 1), "the table", MAKE_FEWER_ROWS);
    if (kind == GRID)
        return lattice(n, p);
    double *x = NEW(double, n *p), *y = NEW(double, n), *eta = NEW(double, n);
    for (size_t i = 0; i < n; i++) {
        const Outcome outcome = PROBLEMS[kind].generate(
            random, i, isnan(noise) ? PROBLEMS[kind].noise : noise, x + i * p, p);
        y[i] = outcome.y;
        eta[i] = outcome.eta;
    }
    Table *table = table_of(x, n, p);
    table_put_numbers(table, ".y", y);
    table_put_numbers(table, ".eta", eta);
    if (isnan(eta[0]))
        table_drop(table, ".eta");
    return table;
}

static Table *redraw(Random *random) {
    Table *table = pipe_read();
    const Column *prob = needed_column(table, ".prob", RUN_A_CLASSIFIER_FIRST);
    double *eta = column_numbers(table, prob, NULL, table->rows, "every row needs a probability");
    double *y = NEW(double, table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        if (eta[i] < 0 || eta[i] > 1)
            fail_at_cell(table, prob, i, "is not a probability");
        y[i] = random_uniform(random) < eta[i];
    }
    table_put_numbers(table, ".y", y);
    table_put_numbers(table, ".eta", eta);
    drop_predictions(table);
    return table;
}

int main(int argc, char **argv) {
    tool_start(&tool, argc, argv);
    if (kind < 0)
        fail_usage("name the KIND of table: %s", option_choices(&KIND));
    if (kind != REDRAW && (option_given("positive") || option_given("input")))
        fail_usage("--positive and --input are for redraw, the only KIND that reads a table");
    Random *random = random_new(seed);
    Table *table = kind == REDRAW ? redraw(random) : generate(random);
    if (kind != REDRAW)
        rename_as_given(table);
    random_free(random);
    pipe_write(table);
    return tool_finish();
}
