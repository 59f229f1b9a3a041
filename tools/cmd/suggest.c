#include "suggest/suggest.h"
#include "cli/blas.h"
#include "cli/pipe.h"
#include "cli/tool.h"

typedef struct {
    SuggestSettings suggest;
    const char *candidates_path;
} Settings;

static const Option OPTIONS[] = {{"--candidates", "FILE", "pick from the rows of this table",
                                  .into = FIELD(Settings, candidates_path)},
                                 {0}};

static const Tool TOOL = {
    .name = "suggest",
    .summary = "say which runs of an experiment to try next",
    .description =
        "Bayesian optimisation. Reads the runs so far, each with its settings and its result in "
        ".y, which is empty while the run is pending. Writes the next settings to try, with the "
        "predicted result as .pred and .sd, and the expected .improvement on the best. With no "
        "runs or few, it fills the space evenly instead; the input may then be empty. A note says "
        "which run it believes best, and how sure it is.",
    .example = "kp synth sine --rows 8 | kp suggest --range x1=-7:7 --maximize --count 2",
    .options = {{SUGGEST_OPTIONS, offsetof(Settings, suggest)}, {OPTIONS, 0}}};

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    Settings settings = {.suggest = SUGGEST_DEFAULTS};
    const Options *given = tool_start(&TOOL, &settings, argc, argv);
    suggest_check_options(given, settings.candidates_path != NULL);
    blas_reserve_buffers();
    Table *runs = pipe_read_any(),
          *candidates = settings.candidates_path ? read_table_file(settings.candidates_path) : NULL;
    Table *next = suggest_table(runs, candidates, &settings.suggest);
    pipe_write(next);
    table_free(next);
    if (candidates)
        table_free(candidates);
    table_free(runs);
    return tool_finish();
}
