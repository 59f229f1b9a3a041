#include "plot/plot.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/gnuplot.h"
#include "cli/output.h"
#include "cli/pipe.h"
#include "cli/tool.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"

#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

typedef struct {
    PlotSettings plot;
    const char *path, *learner;
} Settings;

static const Option OPTIONS[] = {
    {"KIND", NULL, "what to draw", .into = FIELD(Settings, plot.kind), .choices = PLOT_NAMES},
    {"--output", "FILE", "write a .png or .svg, instead of text on stdout",
     .into = FIELD(Settings, path)},
    {"--title", "TEXT", "above the figure", .into = FIELD(Settings, plot.title)},
    {"--xlabel", "TEXT", "of the horizontal axis", .into = FIELD(Settings, plot.xlabel)},
    {"--ylabel", "TEXT", "of the vertical axis", .into = FIELD(Settings, plot.ylabel)},
    {"--set", "NAME", "the rows to draw (default all for band and map, else as for score)",
     .into = FIELD(Settings, plot.set), .choices = SET_NAMES},
    {"--of", "NAME", "draw the learner that had --as NAME", .into = FIELD(Settings, learner)},
    {"--x", "NAME",
     "the column across a band, fan or map (default the only feature, the rank of .pred, or the "
     "first of two features)",
     .into = FIELD(Settings, plot.x)},
    {"--y", "NAME", "the column up a map (default the second of two features)",
     .into = FIELD(Settings, plot.y)},
    {"--value", "NAME", "the column that colours a map (default .pred)",
     .into = FIELD(Settings, plot.value)},
    {"--bins", "N", "for residuals and reliability", .into = FIELD(Settings, plot.bins),
     .range = BETWEEN(1, 1000)},
    {"--top", "N", "how many features importance, reasons or drift shows",
     .into = FIELD(Settings, plot.top), .range = BETWEEN(1, MOST_NAMED_ROWS)},
    {"--row", "N", "the row whose reasons to draw, from 1", .into = FIELD(Settings, plot.row),
     .range = BETWEEN(1, 1e15)},
    {0}};

static const Tool TOOL = {
    .name = "plot",
    .summary = "draw a figure from a table",
    .description =
        "Draws with gnuplot. From a learner's table: predicted and residuals show a regression's "
        "errors, band the prediction along one feature, fan its quantiles, quantiles their "
        "calibration, map a column over two, and reliability and roc a classifier. quantiles, "
        "reliability and roc also take the output of score --curve. grid takes a learner's --grid "
        "file; importance the columns feature, importance, low, high; effect the columns value, "
        "effect and perhaps class; reasons what explain --each writes; scoreboard the columns "
        "model, value, low, high; and suggest and drift what those tools write.",
    .example = "kp synth sine | kp split | kp gp | kp plot band",
    .operand = "KIND",
    .options = {{OPTIONS, 0}}};

static void check_options(const Options *given, int kind) {
    if (kind < 0)
        fail_usage("name the KIND of figure: %s", option_choices(&OPTIONS[0]));
    const struct {
        const char *name;
        bool applies;
    } uses[] = {{"--set", kind <= PLOT_ROC},
                {"--of", kind <= PLOT_ROC},
                {"--x", kind == PLOT_MAP || kind == PLOT_BAND || kind == PLOT_FAN},
                {"--y", kind == PLOT_MAP},
                {"--value", kind == PLOT_MAP},
                {"--bins", kind == PLOT_RESIDUALS || kind == PLOT_RELIABILITY},
                {"--top", kind == PLOT_IMPORTANCE || kind == PLOT_REASONS || kind == PLOT_DRIFT},
                {"--row", kind == PLOT_REASONS}};
    for (size_t k = 0; k < LENGTH(uses); k++)
        if (!uses[k].applies && option_given(given, uses[k].name))
            fail_usage("%s has no effect on %s; leave it out", uses[k].name, PLOT_NAMES[kind]);
}

static Medium medium_of(const char *name) {
    const char *extension = strrchr(name, '.');
    if (extension && strcasecmp(extension, ".png") == 0)
        return AS_PNG;
    if (extension && strcasecmp(extension, ".svg") == 0)
        return AS_SVG;
    fail_usage("--output: '%.200s' must end in .png or .svg", name);
}

// Short of the last column, where a line would wrap, and of the lines that the prompt takes.
static void fit_to_terminal(PlotSettings *plot) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        return;
    plot->columns = min_size(max_size(size.ws_col, 40), 200) - 1;
    plot->lines = min_size(max_size(size.ws_row, 20), 50) - 2;
}

int main(int argc, char **argv) {
    Settings settings = {.plot = PLOT_DEFAULTS};
    PlotSettings *plot = &settings.plot;
    const Options *given = tool_start(&TOOL, &settings, argc, argv);
    check_options(given, plot->kind);
    plot->medium = settings.path ? medium_of(settings.path) : AS_TEXT;
    fit_to_terminal(plot);
    FILE *out = settings.path ? tool_output(settings.path) : stdout, *script = spool_open();

    Table *table = pipe_read();
    if (settings.learner)
        unname_learner(table, settings.learner);
    plot_table(script, table, plot);
    table_free(table);
    gnuplot_run(script, out, plot->medium == AS_TEXT);
    fclose(script);
    outputs_commit();
    return tool_finish();
}
