#include "source/synth.h"
#include "base/message.h"
#include "cli/pipe.h"
#include "cli/tool.h"

static const char *const KINDS[] = {[SYNTH_BLOBS] = "blobs",
                                    [SYNTH_MOONS] = "moons",
                                    [SYNTH_FRIEDMAN] = "friedman",
                                    [SYNTH_SINE] = "sine",
                                    [SYNTH_GRID] = "grid",
                                    [SYNTH_REDRAW] = "redraw",
                                    NULL};

static const Option OPTIONS[] = {
    {"KIND", NULL, "what to make", .into = FIELD(SynthSettings, kind), .choices = KINDS},
    {"--rows", "N", "how many (default 240 blobs, 400 moons, 1000 friedman, 30 sine, 10000 grid)",
     .into = FIELD(SynthSettings, rows), .range = BETWEEN(1, 1e9)},
    {"--noise", "SD", "of the normal noise (default 0.85 blobs, 0.25 moons, 1 friedman, 0.2 sine)",
     .into = FIELD(SynthSettings, noise), .range = BETWEEN(0, 1e6)},
    {"--features", "P", "how many (default 2 blobs, 10 friedman, 2 grid)",
     .into = FIELD(SynthSettings, features), .range = BETWEEN(1, MOST_COLUMNS - 2)},
    {"--from", "X", "where a grid starts", .into = FIELD(SynthSettings, from),
     .range = BETWEEN(-1e100, 1e100)},
    {"--to", "X", "where a grid ends", .into = FIELD(SynthSettings, to),
     .range = BETWEEN(-1e100, 1e100)},
    {"--seed", "N", "of the random numbers", .into = FIELD(SynthSettings, seed), .range = SEEDS},
    {0}};

static const Tool TOOL = {
    .name = "synth",
    .summary = "make a table whose truth is known",
    .description =
        "Writes features x1, x2, ... and .y. blobs and moons have two classes, with the true "
        "P(positive) in .eta; friedman and sine are regressions. grid is an even lattice with no "
        "target, for drawing a model. redraw reads a table instead: it takes its .prob as the true "
        ".eta and draws .y afresh, which gives real features a known truth.",
    .example = "kp synth moons --rows 1000 --noise 0.3",
    .operand = "KIND",
    .options = {{OPTIONS, 0}}};

static Table *made_table(const Options *given, SynthSettings settings) {
    if (option_given(given, "--positive") || option_given(given, "--input"))
        fail_usage("--positive and --input are for redraw, the only KIND that reads a table");
    settings = synth_completed(settings);
    if (!synth_allows_features(&settings))
        fail_usage("--features: %s cannot have %zu", KINDS[settings.kind], settings.features);
    if (!synth_has_enough_rows(&settings))
        fail_usage("--rows %zu is too few for a grid of %zu features", settings.rows,
                   settings.features);
    Table *table = synth_table(&settings);
    rename_as_given(table);
    return table;
}

static Table *redrawn_table(size_t seed) {
    Table *table = pipe_read();
    synth_redraw(table, seed);
    return table;
}

int main(int argc, char **argv) {
    SynthSettings settings = SYNTH_DEFAULTS;
    const Options *given = tool_start(&TOOL, &settings, argc, argv);
    if (settings.kind < 0)
        fail_usage("name the KIND of table: %s", option_choices(&OPTIONS[0]));
    Table *table =
        settings.kind == SYNTH_REDRAW ? redrawn_table(settings.seed) : made_table(given, settings);
    pipe_write(table);
    table_free(table);
    return tool_finish();
}
