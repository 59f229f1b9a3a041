#include "cli/fitter.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "pipeline/chain.h"
#include "stage/model_file.h"
#include "stage/transform.h"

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

static Table *read_for_fit(StageType type, const void *settings, bool is_saved) {
    ColumnProjection *plan =
        type.methods->projection ? type.methods->projection(type.model, settings) : NULL;
    return plan ? pipe_read_needed(&(Needs){plan, settings, is_saved, .is_written = true})
                : pipe_read();
}

static void fit_and_write(StageType type, const void *settings, FILE *report_file,
                          FILE *model_file) {
    Table *table = read_for_fit(type, settings, model_file != NULL);
    const Recoder *recoder = given_recoder();
    if (type.methods->part == DECIDES &&
        (recoder_has_reversed(recoder) || recoder->saw_more_others))
        fail_with(NAME_THE_POSITIVE_EARLIER, "the predictions are not for '%.80s'",
                  recoder->positive);
    Report report = {0};
    Stage stage;
    const Fingerprint input = model_file ? fingerprint_of(table, NULL) : (Fingerprint){0};
    require_success(stage_fit(type, settings, table, &report, &stage));
    stage.input = input;
    stage.output = model_file ? fingerprint_of(table, &input) : (Fingerprint){0};
    if (recoder->follows_learner && recoder->positive)
        report_text(&report, "positive", recoder->positive);
    if (type.methods->part == CALIBRATES && !recoder->found_codes)
        stage.recoding = recoder_recoding(recoder);
    if (report_file)
        report_write(&report, report_file);
    if (model_file)
        stage_save(&stage, model_file);
    pipe_write(table);
    table_free(table);
    report_free(&report);
    stage_free(&stage);
}

// The tool's own stage, alone or, for a learner, between a transform of its target and the undoing.
static Chain read_own_chain(StageType type) {
    ModelFile file = model_file_read(load_path);
    const Block *blocks = file.blocks;
    const bool is_wrapped = type.model && file.count == 3 &&
                            text_equals(blocks[0].tool, TRANSFORM.tool) &&
                            text_equals(blocks[2].tool, TRANSFORM.tool);
    if (file.count > 1 && !is_wrapped)
        fail("%s holds several stages; load it with predict --load", load_path);
    const size_t own = file.count / 2;
    if (!text_equals(blocks[own].tool, type.tool))
        fail_with_value(LOAD_WITH_ITS_TOOL, blocks[own].tool, "%s is a model of %.40s, not of %s",
                        load_path, blocks[own].tool, type.tool);
    const Chain chain = {.count = file.count, .stages = NEW(Stage, file.count)};
    for (size_t k = 0; k < chain.count; k++)
        chain.stages[k] = stage_read(k == own ? type : TRANSFORM, &file.blocks[k].fields);
    model_file_free(&file);
    return chain;
}

static Status apply(void *pass, Table *batch) {
    recode(given_recoder(), batch);
    return pass_apply(pass, batch);
}

static void conclude(void *pass) {
    recoder_conclude(given_recoder());
    pass_close(pass, given_recoder());
}

static void load_and_stream(const Tool *tool, StageType type, const void *settings,
                            FILE *model_file) {
    Chain chain = read_own_chain(type);
    Stage *own = &chain.stages[chain.count / 2];
    require_success(stage_restore(own, settings));
    warn_of_idle_options(tool);
    for (size_t k = 0; model_file && k < chain.count; k++)
        stage_save(&chain.stages[k], model_file);
    given_recoder()->saved = &own->recoding;
    Pass pass = pass_open(&chain);
    pipe_stream(&(Filter){&pass, apply, conclude, SIZE_MAX});
    chain_free(&chain);
}

int fitter_run(const Tool *tool, StageType type, const void *settings, const char *report_path) {
    FILE *report_file = tool_output(report_path), *model_file = tool_output(save_path);
    given_recoder()->follows_learner =
        type.methods->part == CALIBRATES || type.methods->part == DECIDES;
    if (load_path)
        load_and_stream(tool, type, settings, model_file);
    else
        fit_and_write(type, settings, report_file, model_file);
    return tool_finish();
}
