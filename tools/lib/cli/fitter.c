#include "cli/fitter.h"

#include "base/text.h"
#include "cli/pipe.h"

static const char *save_path, *load_path;
static size_t own_options; // the tool's, which come before those that all tools have

static const Option MODEL_OPTIONS[] = {
    {"save", "FILE", "write the fitted model to this file", .text = &save_path},
    {"load", "FILE", "apply this saved model instead of fitting", .text = &load_path},
    {0}};

void fitter_start(Tool *tool, int argc, char **argv) {
    own_options = count_options(tool->options);
    tool_add_options(tool, MODEL_OPTIONS);
    tool_start(tool, argc, argv);
}

// The tool's own options mostly shape only a fit.
static void warn_of_idle_options(const Tool *tool) {
    for (const Option *option = tool->options; option < tool->options + own_options; option++)
        if (option_given(option->name) && !option->is_for_applying)
            warn("--%s has no effect on a loaded model", option->name);
}

static void fit_and_write(StageType type, const void *settings, FILE *report_file,
                          FILE *model_file) {
    Table *table = pipe_read();
    Report report = {0};
    Stage stage;
    require_success(stage_fit(type, settings, table, &report, &stage));
    if (report_file)
        report_write(&report, report_file);
    if (model_file)
        stage_save(&stage, model_file);
    pipe_write(table);
    table_free(table);
    report_free(&report);
    stage_free(&stage);
}

static void load_and_stream(const Tool *tool, StageType type, const void *settings,
                            FILE *model_file) {
    Stage stage;
    require_success(stage_load(type, settings, load_path, &stage));
    warn_of_idle_options(tool);
    if (model_file)
        stage_save(&stage, model_file);
    pipe_stream(&stage);
    stage_free(&stage);
}

int fitter_run(const Tool *tool, StageType type, const void *settings, const char *report_path) {
    FILE *report_file = tool_output(report_path), *model_file = tool_output(save_path);
    if (load_path)
        load_and_stream(tool, type, settings, model_file);
    else
        fit_and_write(type, settings, report_file, model_file);
    return tool_finish();
}
