#include "pipeline/chain.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/headers.h"

#include <inttypes.h>

#define BUNDLER "fit"

static void store_target(Archive *file, TypedTarget *target) {
    store_optional_text(file, "target", &target->name);
    store_labels(file, &target->names);
    store_optional_text(file, "positive", &target->positive);
}

static char *entry_for(const char *tool, uint64_t checksum) {
    return text_format("%s %016" PRIx64, tool, checksum);
}

static void list_stage(Archive *list, const char *tool, uint64_t checksum) {
    char *entry = entry_for(tool, checksum);
    store_text(list, "stage", &entry);
    FREE(entry);
}

void chain_bundle(FILE *out, const TypedTarget *target, char *const *paths, size_t count) {
    Archive list = block_create(out, BUNDLER);
    store_target(&list, (TypedTarget *)target);
    for (size_t k = 0; k < count; k++) {
        ModelFile file = model_file_read(paths[k]);
        for (size_t b = 0; b < file.count; b++)
            list_stage(&list, file.blocks[b].tool, file.blocks[b].checksum);
        model_file_free(&file);
    }
    block_close(&list);
    for (size_t k = 0; k < count; k++)
        model_file_append(out, paths[k]);
}

// The list comes first and needs the stages' checksums, so those wait in memory.
void chain_save(const Chain *chain, FILE *out) {
    TextStream *buffer = text_stream_open();
    Archive list = block_create(out, BUNDLER);
    store_target(&list, (TypedTarget *)&chain->target);
    for (const Stage *stage = chain->stages; stage < chain->stages + chain->count; stage++)
        list_stage(&list, stage->type->tool, stage_save(stage, buffer->file));
    block_close(&list);
    char *stages = text_stream_close(buffer);
    fputs(stages, out);
    FREE(stages);
}

// Returns how many stages the file's first block lists.
static size_t read_list(const ModelFile *file, TypedTarget *target) {
    Archive *list = &file->blocks[0].fields;
    store_target(list, target);
    size_t count = 0;
    do {
        char *listed = NULL;
        store_text(list, "stage", &listed);
        if (++count == file->count)
            fail("%s is truncated: it lacks its stage %zu, %.*s; fit or copy it again", list->path,
                 count, (int)strcspn(listed, " "), listed);
        char *found = entry_for(file->blocks[count].tool, file->blocks[count].checksum);
        if (!text_equals(found, listed))
            fail("%s: stage %zu is not the one that it was fitted with; fit or copy it again",
                 list->path, count);
        FREE(found);
        FREE(listed);
    } while (list->rest && *list->rest);
    return count;
}

Chain chain_adopt_file(ModelFile file, TypeFinder *type_of) {
    const char *path = file.blocks[0].fields.path;
    Chain chain = {.stages = NEW(Stage, file.count)};
    const bool has_list = text_equals(file.blocks[0].tool, BUNDLER);
    if (has_list)
        chain.bundled = read_list(&file, &chain.target);
    for (Block *block = file.blocks + has_list; block < file.blocks + file.count; block++) {
        if (text_equals(block->tool, BUNDLER))
            fail("%s, line %zu: a model from " BUNDLER " is whole, and cannot follow other stages",
                 path, block->fields.line);
        chain.stages[chain.count++] = stage_read(type_of(block->tool, path), &block->fields);
    }
    model_file_free(&file);
    return chain;
}

Chain chain_read(const char *path, TypeFinder *type_of) {
    return chain_adopt_file(model_file_read(path), type_of);
}

void chain_free(Chain *chain) {
    for (size_t k = 0; k < chain->count; k++)
        stage_free(&chain->stages[k]);
    FREE(chain->stages);
    typed_target_free(&chain->target);
}

const Stage *last_of_part(const Chain *chain, Part part) {
    for (size_t k = chain->count; k-- > 0;)
        if (part_of(&chain->stages[k]) == part)
            return &chain->stages[k];
    return NULL;
}

Pass pass_open(const Chain *chain) {
    const Pass pass = {chain, NEW(void *, chain->count)};
    for (size_t k = 0; k < chain->count; k++)
        if (chain->stages[k].type->methods->open_tally)
            pass.tallies[k] = chain->stages[k].type->methods->open_tally(&chain->stages[k]);
    return pass;
}

// A learner finds its own columns, since it leaves them as they were typed, names and all.
static Status apply_to_matched(const Stage *stage, Table *batch, void *tally) {
    const Names names = stage_names(stage);
    if (part_of(stage) == PREPARES)
        match_headers(batch, names.features, names.p);
    return stage->type->methods->apply(stage, batch, tally);
}

Status pass_apply(const Pass *pass, Table *batch) {
    Status status = SUCCESS;
    for (size_t k = 0; k < pass->chain->count && !status.failed; k++)
        status = apply_to_matched(&pass->chain->stages[k], batch,
                                  pass->tallies ? pass->tallies[k] : NULL);
    return status;
}

void pass_close(Pass *pass) {
    for (size_t k = 0; k < pass->chain->count; k++) {
        const Stage *stage = &pass->chain->stages[k];
        if (pass->tallies[k])
            stage->type->methods->close_tally(stage, pass->tallies[k]);
    }
    FREE(pass->tallies);
}

Status chain_apply(const Chain *chain, Table *table) {
    return pass_apply(&(Pass){.chain = chain}, table);
}
