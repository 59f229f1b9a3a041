#include "cli/fitter.h"

#include "base/message.h"
#include "cli/output.h"
#include "cli/pipe.h"

static const char *save_path, *load_path;

static const Option MODEL_OPTIONS[] = {
    {"save", "FILE", "write the fitted model to this file", .text = &save_path},
    {"load", "FILE", "apply this saved model instead of fitting", .text = &load_path},
    {0}};

void fitter_start(Tool *tool, int argc, char **argv) {
    tool_add_options(tool, MODEL_OPTIONS);
    tool_start(tool, argc, argv);
}

// The tool's own options come before the model's, and most of them only shape a fit.
static void warn_of_idle_options(const Tool *tool) {
    OptionCursor cursor = {0};
    for (const Option *option = NULL; (option = option_next(tool, &cursor)) != MODEL_OPTIONS;)
        if (option_given(option->name) && !option->is_for_applying)
            warn("--%s has no effect on a loaded model", option->name);
}

static void save(const Tool *tool, const Fitter *fitter, FILE *out) {
    if (!out)
        return;
    Archive file = model_create(out, tool->name);
    fitter->store(&file);
    model_close(&file);
}

int fitter_run(const Tool *tool, const Fitter *fitter) {
    FILE *out = output_open(save_path, tool_input());
    if (load_path) {
        Archive file = model_open(load_path, tool->name);
        fitter->store(&file);
        model_close(&file);
        warn_of_idle_options(tool);
        save(tool, fitter, out);
        pipe_stream(fitter->apply, fitter->conclude);
    } else {
        Table *table = pipe_read();
        fitter->fit(table);
        fitter->apply(table);
        save(tool, fitter, out);
        pipe_write(table);
    }
    if (fitter->release)
        fitter->release();
    return tool_finish();
}

void store_features(Archive *file, char ***names, size_t *count) {
    store_texts(file, "features", names, count);
    archive_check(file, *count > 0, "features");
}
