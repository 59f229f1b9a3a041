#include "pipeline/step.h"

#include "base/memory.h"
#include "base/text.h"
#include "stage/learner_options.h"
#include "stage/model_file.h"
#include "stage/transform.h"

static const Option MODEL_FILE_OPTIONS[] = {
    {"--save", "FILE", "write the fitted model to this file", .into = FIELD(Step, save_path)},
    {"--load", "FILE", "apply this saved model instead of fitting", .into = FIELD(Step, load_path)},
    {0}};

Step *step_new(const StageType *type) {
    const size_t size = type->model ? type->model->settings_size : type->settings_size;
    Step *step = NEW(Step, 1);
    *step = (Step){.type = type,
                   .own = type->defaults ? duplicate(type->defaults, 1, size) : allocate(1, size),
                   .learner = LEARNER_DEFAULTS};
    step->learner.model = step->own;
    options_add_groups(&step->options, type->options, step->own);
    if (type->model)
        learner_add_options(&step->options, type->model, &step->learner);
    const char *help =
        type->model ? "write facts about the fit, as name and value" : type->report_help;
    if (help)
        step->report_option[0] =
            (Option){"--report", "FILE", help, .into = FIELD(Step, report_path)};
    options_add(&step->options, step->report_option, step);
    step->own_option_count = step->options.count;
    options_add(&step->options, MODEL_FILE_OPTIONS, step);
    options_add(&step->options, COMMON_OPTIONS, &step->common);
    return step;
}

void step_check(Step *step) {
    if (step->type->check)
        step->type->check(&step->options, step->own);
    options_exclude(&step->options, "--load", "--report");
    if (step->type->model)
        learner_check_options(&step->options, step->type->model, &step->learner);
}

void step_free(Step *step) {
    options_free(&step->options);
    FREE(step->learner.grid.axes);
    FREE(step->own);
    FREE(step);
}

const void *step_settings(const Step *step) {
    return step->type->model ? &step->learner : step->own;
}

Recoder step_recoder(const Step *step) {
    const Part part = step->type->methods->part;
    return (Recoder){.positive = step->common.positive,
                     .follows_learner = part == CALIBRATES || part == DECIDES};
}

Stage step_fit(const Step *step, Table *table, StepOutputs outputs) {
    const Part part = step->type->methods->part;
    const LabelSchema labels = table->labels;
    if (part == DECIDES && (labels.is_reversed || labels.has_many_negatives))
        fail_with(NAME_THE_POSITIVE_EARLIER, "the predictions are not for '%.80s'",
                  labels.positive);
    Step run = *step;
    run.learner.grid_file = outputs.grid;

    const Fingerprint input = outputs.is_saved ? fingerprint_of(table, NULL) : (Fingerprint){0};
    Report report = {0};
    Stage stage;
    require_success(stage_fit(step->type, step_settings(&run), table, &report, &stage));
    stage.input = input;
    stage.output = outputs.is_saved ? fingerprint_of(table, &input) : (Fingerprint){0};
    if (step_recoder(step).follows_learner && labels.positive)
        report_text(&report, "positive", labels.positive);
    if (outputs.report)
        report_write(&report, outputs.report);
    report_free(&report);
    return stage;
}

static Chain read_own_chain(const StageType *type, const char *path) {
    ModelFile file = model_file_read(path);
    const Block *blocks = file.blocks;
    const bool is_wrapped = type->model && file.count == 3 &&
                            text_equals(blocks[0].tool, TRANSFORM.tool) &&
                            text_equals(blocks[2].tool, TRANSFORM.tool);
    if (file.count > 1 && !is_wrapped)
        fail("%s holds several stages; load it with predict --load", path);
    const size_t own = file.count / 2;
    if (!text_equals(blocks[own].tool, type->tool))
        fail_with_value(LOAD_WITH_ITS_TOOL, blocks[own].tool, "%s is a model of %.40s, not of %s",
                        path, blocks[own].tool, type->tool);
    const Chain chain = {.count = file.count, .stages = NEW(Stage, file.count)};
    for (size_t k = 0; k < chain.count; k++)
        chain.stages[k] = stage_read(k == own ? type : &TRANSFORM, &file.blocks[k].fields);
    model_file_free(&file);
    return chain;
}

Chain step_load(const Step *step, Recoder *recoder) {
    const Chain chain = read_own_chain(step->type, step->load_path);
    Stage *own = &chain.stages[chain.count / 2];
    require_success(stage_restore(own, step_settings(step)));
    for (size_t k = 0; k < step->own_option_count; k++) {
        const Setting *setting = &step->options.at[k];
        if (setting->count > 0 && !setting->option->is_for_applying)
            warn("%s has no effect on a loaded model", setting->option->name);
    }
    recoder->saved = &own->recoding;
    return chain;
}
