#include "stage/stage.h"

#include "base/memory.h"
#include "stage/model_file.h"

static Stage stage_new(const StageType *type) {
    return (Stage){.type = type, .state = allocate(1, type->methods->size)};
}

Status stage_fit(const StageType *type, const void *settings, Table *table, Report *report,
                 Stage *stage) {
    *stage = stage_new(type);
    return type->methods->fit(stage, settings, table, report);
}

static void store(Archive *file, Stage *stage) {
    stage->type->methods->store(file, stage);
    bool has_fingerprints = stage->input.names != NULL;
    store_optional_flag(file, "fingerprints", &has_fingerprints);
    if (has_fingerprints) {
        fingerprint_store(file, "input", &stage->input);
        fingerprint_store(file, "output", &stage->output);
    }
    block_close(file);
}

Stage stage_read(const StageType *type, Archive *block) {
    Stage stage = stage_new(type);
    store(block, &stage);
    return stage;
}

Status stage_restore(Stage *stage, const void *settings) {
    return stage->type->methods->restore ? stage->type->methods->restore(stage, settings) : SUCCESS;
}

// One function both saves and loads, so it cannot take a constant; saving changes nothing.
uint64_t stage_save(const Stage *stage, FILE *out) {
    Archive file = block_create(out, stage->type->tool);
    store(&file, (Stage *)stage);
    return file.hash;
}

Names stage_names(const Stage *stage) {
    return stage->type->methods->names ? stage->type->methods->names(stage) : (Names){0};
}

const Encoder *stage_encoder(const Stage *stage) {
    return stage->type->methods->encoder ? stage->type->methods->encoder(stage) : NULL;
}

void stage_free(Stage *stage) {
    if (stage->type->methods->release)
        stage->type->methods->release(stage);
    FREE(stage->state);
    FREE(stage->recoding.positive);
    fingerprint_free(&stage->input);
    fingerprint_free(&stage->output);
}

void store_features(Archive *file, char ***names, size_t *count) {
    store_texts(file, "features", names, count);
    archive_check(file, *count > 0, "features");
}

void store_labels(Archive *file, Names *names) {
    store_texts(file, "classes", &names->labels, &names->classes);
    archive_check(file, names->classes != 1 && names->classes <= MOST_CLASSES, "classes");
}
