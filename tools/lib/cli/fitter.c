#include "cli/fitter.h"

#include "cli/pipe.h"

Step *fitter_start(const Tool *tool, const StageType *type, int argc, char **argv) {
    Step *step = step_new(type);
    tool_start_with(tool, &step->options, &step->common, argc, argv);
    step_check(step);
    *tool_recoder() = step_recoder(step);
    return step;
}

StepOutputs open_outputs(const Step *step) {
    FILE *grid = tool_output(step->learner.grid_path);
    return (StepOutputs){.grid = grid, .report = tool_output(step->report_path)};
}

static Table *read_for_fit(const Step *step, bool is_saved) {
    const StageMethods *methods = step->type->methods;
    const void *settings = step_settings(step);
    ColumnProjection *plan =
        methods->projection ? methods->projection(step->type->model, settings) : NULL;
    return plan ? pipe_read_needed(&(Needs){plan, settings, is_saved, .is_written = true})
                : pipe_read();
}

static void fit_and_write(const Step *step) {
    StepOutputs outputs = open_outputs(step);
    FILE *model_file = tool_output(step->save_path);
    outputs.is_saved = model_file != NULL;
    Table *table = read_for_fit(step, outputs.is_saved);
    Stage stage = step_fit(step, table, outputs);
    if (model_file)
        stage_save(&stage, model_file);
    pipe_write(table);
    table_free(table);
    stage_free(&stage);
}

static Status apply(void *pass, Table *batch) {
    recode_batch(tool_recoder(), batch);
    return pass_apply(pass, batch);
}

static void conclude(void *pass) {
    pass_close(pass);
}

static void load_and_stream(const Step *step) {
    FILE *model_file = tool_output(step->save_path);
    Chain chain = step_load(step, tool_recoder());
    for (size_t k = 0; model_file && k < chain.count; k++)
        stage_save(&chain.stages[k], model_file);
    Pass pass = pass_open(&chain);
    pipe_stream(&(Filter){&pass, apply, conclude, SIZE_MAX});
    chain_free(&chain);
}

int fitter_run(Step *step) {
    if (step->load_path)
        load_and_stream(step);
    else
        fit_and_write(step);
    step_free(step);
    return tool_finish();
}

int fitter_main(const Tool *tool, const StageType *type, int argc, char **argv) {
    return fitter_run(fitter_start(tool, type, argc, argv));
}
