#include "plot/plot.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/gnuplot.h"
#include "cli/output.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"

#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

static PlotSettings settings;
static const char *path, *learner;

static const Option KIND = {"KIND", NULL, "what to draw", .choice = &settings.kind,
                            .choices = PLOT_NAMES};

static const Option OPTIONS[] = {
    {"output", "FILE", "write a .png or .svg, instead of text on stdout", .text = &path},
    {"title", "TEXT", "above the figure", .text = &settings.title},
    {"xlabel", "TEXT", "of the horizontal axis", .text = &settings.xlabel},
    {"ylabel", "TEXT", "of the vertical axis", .text = &settings.ylabel},
    {"set", "NAME", "the rows to draw (default all for band and map, else as for score)",
     .choice = &settings.set, .choices = SET_NAMES},
    {"of", "NAME", "draw the learner that had --as NAME", .text = &learner},
    {"x", "NAME", "the column across a band or map (default the only feature, or the first of two)",
     .text = LOOKED_UP},
    {"y", "NAME", "the column up a map (default the second of two features)", .text = LOOKED_UP},
    {"value", "NAME", "the column that colours a map (default .pred)", .text = LOOKED_UP},
    {"bins", "N", "for residuals and reliability", .count = &settings.bins,
     .range = BETWEEN(1, 1000)},
    {"top", "N", "how many features importance shows", .count = &settings.top,
     .range = BETWEEN(1, MOST_NAMED_ROWS)},
    {0}};

static Tool tool = {
    .name = "plot",
    .summary = "draw a figure from a table",
    .description =
        "Draws with gnuplot. From a learner's table: predicted and residuals show a regression's "
        "errors, band the prediction along one feature, map a column over two, and reliability "
        "and roc a classifier. Those two also take the output of score --curve. grid takes a "
        "learner's --grid file; importance the columns feature, importance, low, high; effect the "
        "columns value, effect and perhaps class; and scoreboard the columns model, value, low, "
        "high.",
    .example = "kp synth sine | kp split | kp gp | kp plot band",
    .operand = &KIND,
    .options = OPTIONS};

static void refuse_unless(bool applies, const char *option) {
    if (!applies && option_given(option))
        fail_usage("--%s has no effect on %s; leave it out", option, PLOT_NAMES[settings.kind]);
}

static void check_options(int kind) {
    if (kind < 0)
        fail_usage("name the KIND of figure: %s", option_choices(&KIND));
    refuse_unless(kind <= PLOT_ROC, "set");
    refuse_unless(kind <= PLOT_ROC, "of");
    refuse_unless(kind == PLOT_MAP || kind == PLOT_BAND, "x");
    refuse_unless(kind == PLOT_MAP, "y");
    refuse_unless(kind == PLOT_MAP, "value");
    refuse_unless(kind == PLOT_RESIDUALS || kind == PLOT_RELIABILITY, "bins");
    refuse_unless(kind == PLOT_IMPORTANCE, "top");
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
static void fit_to_terminal(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        return;
    settings.columns = min_size(max_size(size.ws_col, 40), 200) - 1;
    settings.lines = min_size(max_size(size.ws_row, 20), 50) - 2;
}

int main(int argc, char **argv) {
    settings = PLOT_DEFAULTS;
    tool_start(&tool, argc, argv);
    check_options(settings.kind);
    settings.medium = path ? medium_of(path) : AS_TEXT;
    settings.x = option_names("--x");
    settings.y = option_names("--y");
    settings.value = option_names("--value");
    settings.recoder = given_recoder();
    fit_to_terminal();
    FILE *out = path ? tool_output(path) : stdout, *script = spool_open();
    Table *table = pipe_read();
    if (learner)
        unname_learner(table, learner);
    plot_table(script, table, &settings);
    table_free(table);
    gnuplot_run(script, out, settings.medium == AS_TEXT);
    fclose(script);
    outputs_commit();
    return tool_finish();
}
