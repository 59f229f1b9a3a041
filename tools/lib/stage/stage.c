#include "stage/stage.h"

#include "base/memory.h"
#include "stage/model_file.h"

static Stage stage_new(StageType type) {
    return (Stage){.type = type, .state = allocate(1, type.methods->size)};
}

Status stage_fit(StageType type, const void *settings, Table *table, Report *report, Stage *stage) {
    *stage = stage_new(type);
    table_spell_numbers(table);
    return type.methods->fit(stage, settings, table, report);
}

Status stage_load(StageType type, const void *settings, const char *path, Stage *stage) {
    *stage = stage_new(type);
    Archive file = model_open(path, type.tool);
    type.methods->store(&file, stage);
    model_close(&file);
    return type.methods->restore ? type.methods->restore(stage, settings) : SUCCESS;
}

// One function both saves and loads, so it cannot take a constant; saving changes nothing.
void stage_save(const Stage *stage, FILE *out) {
    Archive file = model_create(out, stage->type.tool);
    stage->type.methods->store(&file, (Stage *)stage);
    model_close(&file);
}

void stage_free(Stage *stage) {
    if (stage->type.methods->release)
        stage->type.methods->release(stage);
    free(stage->state);
    free(stage->recoding.positive);
}

Pass pass_open(const Stage *stage, Recoder *recoder) {
    const StageMethods *methods = stage->type.methods;
    recoder->saved = &stage->recoding;
    return (Pass){stage, recoder, methods->open_tally ? methods->open_tally(stage) : NULL};
}

Status pass_apply(const Pass *pass, Table *batch) {
    table_spell_numbers(batch);
    recode(pass->recoder, batch);
    return pass->stage->type.methods->apply(pass->stage, batch, pass->tally);
}

void pass_close(Pass *pass) {
    recoder_conclude(pass->recoder);
    if (pass->tally)
        pass->stage->type.methods->close_tally(pass->stage, pass->tally, pass->recoder);
    pass->recoder->saved = NULL;
}

void store_features(Archive *file, char ***names, size_t *count) {
    store_texts(file, "features", names, count);
    archive_check(file, *count > 0, "features");
}
