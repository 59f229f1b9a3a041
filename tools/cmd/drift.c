#include "drift/drift.h"
#include "cli/blas.h"
#include "cli/pipe.h"
#include "cli/tool.h"

typedef struct {
    DriftSettings drift;
    const char *old_path;
} Settings;

static const Option OPTIONS[] = {
    {"--against", "FILE", "the old rows", .into = FIELD(Settings, old_path)}, {0}};

static const Tool TOOL = {
    .name = "drift",
    .summary = "test whether new rows differ from old ones",
    .description =
        "A kernel two-sample test of the rows on stdin against the old ones, in the columns that "
        "both have: numbers, categories, dates and their gaps. Writes feature, statistic and p, "
        "first for all the columns together and then for each. The statistic is a size of effect: "
        "0.044 for a shift of a tenth of an sd. The p-values are corrected for the number of "
        "columns. --each writes the new rows with .novelty: the share of the old rows that are as "
        "unusual. Here --target and --ignore only leave columns out, and --keep and --positive do "
        "not apply.",
    .example = "kp synth blobs > old.tsv && kp synth moons | kp drift --against old.tsv",
    .options = {{OPTIONS, 0}, DRIFT_OPTION_GROUPS(offsetof(Settings, drift))}};

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    Settings settings = {.drift = DRIFT_DEFAULTS};
    const Options *given = tool_start(&TOOL, &settings, argc, argv);
    options_require(given, "--against");
    drift_check_options(given);
    blas_reserve_buffers();
    Table *new = pipe_read_as_typed(), *old = read_table_file(settings.old_path);
    settings.drift.roles = tool_common()->roles;
    if (settings.drift.judges_each) {
        table_adopt_numbers(new, NOVELTY, novelty_of(old, new, &settings.drift));
        pipe_write(new);
    } else {
        Table *tests = drift_table(old, new, &settings.drift);
        pipe_write(tests);
        table_free(tests);
    }
    table_free(old);
    table_free(new);
    return tool_finish();
}
