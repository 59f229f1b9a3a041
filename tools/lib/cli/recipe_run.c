#include "cli/recipe_run.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/output.h"
#include "cli/pipe.h"
#include "cli/pipeline.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "frame/prediction_names.h"
#include "numeric/array.h"
#include "pipeline/chain.h"
#include "pipeline/out_of_fold.h"
#include "pipeline/registry.h"
#include "table/tsv_read.h"
#include "table/tsv_write.h"

#include <errno.h>

static const char *const SIDE_OPTIONS[] = {"--report", "--grid"};

// A stage writes its own files in the scratch folder, so that they appear only if all goes well.
typedef struct {
    FILE *file;
    char *draft; // NULL at the end of a list
} SideFile;

static SideFile *divert_side_files(Recipe *recipe) {
    SideFile *files = NEW(SideFile, recipe->count * LENGTH(SIDE_OPTIONS) + 1), *next = files;
    for (size_t k = 0; k < recipe->count; k++)
        for (const char *const *flag = SIDE_OPTIONS; flag < SIDE_OPTIONS + LENGTH(SIDE_OPTIONS);
             flag++) {
            const char *path = stage_option(&recipe->commands[k], *flag);
            if (!path || !*path || strncmp(path, "--", 2) == 0) // the stage will refuse it
                continue;
            next->file = tool_output(path);
            next->draft = text_format("%s/%zu%s", scratch_folder(NULL), k + 1, *flag);
            words_add_option(&recipe->commands[k], *flag + 2, next++->draft);
        }
    return files;
}

static void collect_side_files(SideFile *files) {
    for (const SideFile *side = files; side->draft; side++) {
        FILE *draft = fopen(side->draft, "re");
        if (!draft)
            fail("cannot read %s: %s", side->draft, strerror(errno));
        char *text = text_read(draft, side->draft, &(size_t){0});
        fputs(text, side->file);
        FREE(text);
        fclose(draft);
        FREE(side->draft);
    }
    FREE(files);
}

// Puts back any blank lines, so that a stage's message names the line that the user sees.
static void write_on_own_lines(const Table *table, FILE *file) {
    size_t *rows = first_numbers(table->rows), line = 1; // the last that was written
    for (size_t first = 0, end = 0; first < table->rows; first = end) {
        for (; line + 1 < table->lines[first]; line++)
            fputc('\n', file);
        do
            line++;
        while (++end < table->rows && table->lines[end] == line + 1);
        Table *run = table_view(table, rows + first, end - first);
        tsv_write_rows(file, run);
        table_free(run);
    }
    FREE(rows);
}

static void spool_table(const Table *table, FILE *spool) {
    tsv_write_header(spool, table);
    const bool had_blank_lines = table->lines[table->rows - 1] > table->rows + 1;
    if (had_blank_lines && !table_find(table, FILE_LINE))
        write_on_own_lines(table, spool);
    else
        tsv_write_rows(spool, table);
    flush_or_fail(spool, SPOOL_NAME);
    rewind(spool);
}

static Table *spooled_table(FILE *spool) {
    rewind(spool);
    TsvReader reader = tsv_open(spool, SPOOL_NAME);
    Table *table = tsv_read(&reader, SIZE_MAX);
    tsv_close(&reader);
    return table;
}

static void warn_of_weights_as_features(const Recipe *recipe, const Table *table) {
    for (size_t k = 1; k < recipe->count && !stage_option(recipe->commands, "--ignore"); k++) {
        const char *name = stage_option(&recipe->commands[k], "--weight");
        if (name && *name != '.' && table_find(table, name))
            warn("the earlier stages take the weights, '%.80s', for a feature that new rows must "
                 "have; give fit --ignore for them",
                 name);
    }
}

// Copies the input to `spool`, and returns what it shows of the target.
static TypedTarget spool_input(const Recipe *recipe, FILE *spool) {
    Table *table = pipe_read_as_typed();
    const NameList named = {"--target", recipe->target != NULL, &recipe->target};
    const Column *y = sole_column(table, named);
    char *name = y ? text_copy(y->name) : NULL;
    rename_as_given(table);
    warn_of_weights_as_features(recipe, table);
    spool_table(table, spool);
    if (!option_given("target")) // the first stage will do this
        roles_rename(table, &(RoleNames){.target = named});
    const TypedTarget target = typed_target_of(table, name, recipe->positive);
    FREE(name);
    table_free(table);
    return target;
}

static _Noreturn void fail_in_fold(size_t fold, FILE *messages) {
    rewind(messages);
    size_t size = 0;
    char *text = text_read(messages, SPOOL_NAME, &size);
    text[size - (size > 0)] = '\0';
    const char *last = strrchr(text, '\n');
    fail("with fold %zu held out, %s", fold + 1, last ? last + 1 : text);
}

// The stages' notes and warnings would only repeat those of the whole fit.
static void predict_fold(const Recipe *recipe, const OutOfFold *cv, size_t fold) {
    FILE *in = spool_open(), *out = spool_open(), *messages = spool_open();
    Table *input = out_of_fold_input(cv, fold);
    spool_table(input, in);
    table_free(input);
    const Streams streams = {fileno(in), fileno(out), fileno(messages)};
    if (pipeline_run(recipe->commands, recipe->count, streams) != EXIT_SUCCESS)
        fail_in_fold(fold, messages);
    Table *output = spooled_table(out);
    out_of_fold_take(cv, fold, output);
    table_free(output);
    fclose(in);
    fclose(out);
    fclose(messages);
}

// Learners that came with the input have seen every fold, so they keep their own .cv.
static void add_own_learners(OutOfFold *cv, const Recipe *recipe) {
    size_t foreign = 0;
    char **names = named_learners(cv->input, &foreign);
    texts_free(names, foreign);
    for (size_t k = 0; k < recipe->count; k++) {
        const Part part = stage_type_named(recipe->commands[k].at[0]).methods->part;
        if (part == BLENDS && foreign > 0)
            fail("--cv cannot refit the learners that came with the input; make them stages");
        if (part == LEARNS || part == BLENDS)
            out_of_fold_add(cv, stage_option(&recipe->commands[k], "--as"));
    }
}

static void write_cross_validated(const Recipe *recipe, const RecipeSettings *settings, FILE *in,
                                  FILE *out) {
    Table *input = spooled_table(in), *fitted = spooled_table(out);
    OutOfFold cv = out_of_fold_new(input, fitted, settings->folds, settings->seed);
    add_own_learners(&cv, recipe);
    for (size_t fold = cv.folds.look_forward; fold < cv.folds.count; fold++) {
        progress("cross-validating", (double)fold / (double)cv.folds.count);
        predict_fold(recipe, &cv, fold);
    }
    pipe_write(fitted);
    out_of_fold_free(&cv);
    table_free(fitted);
    table_free(input);
}

// Fits the stages to all of the input, and fills the files that they are to leave.
static void fit_whole(Recipe *recipe, const char *save_path, FILE *in, FILE *out) {
    FILE *model = tool_output(save_path);
    SideFile *side_files = divert_side_files(recipe);
    TypedTarget target = spool_input(recipe, in);
    char **paths = NEW(char *, recipe->count);
    for (size_t k = 0; model && k < recipe->count; k++) {
        paths[k] = text_format("%s/%zu.model", scratch_folder(NULL), k + 1);
        words_add_option(&recipe->commands[k], "save", paths[k]);
    }
    const Streams streams = {fileno(in), fileno(out), INHERITED};
    const int status = pipeline_run(recipe->commands, recipe->count, streams);
    if (status != EXIT_SUCCESS)
        fail_silently(status);
    if (model)
        chain_bundle(model, &target, paths, recipe->count);
    collect_side_files(side_files);
    texts_free(paths, recipe->count);
    typed_target_free(&target);
}

void recipe_run(Recipe *recipe, const RecipeSettings *settings) {
    if (settings->folds != UNSET && !recipe->learns)
        fail_usage("--cv needs a learner among the stages");
    for (size_t k = 0; settings->folds != UNSET && k < recipe->count; k++)
        if (stage_option(&recipe->commands[k], "--load"))
            fail_usage("--cv cannot refit a stage that has --load, which may have seen every fold");
    FILE *in = spool_open(), *out = spool_open();
    fit_whole(recipe, settings->save_path, in, out);
    if (settings->folds == UNSET)
        pipe_deliver(out);
    else
        write_cross_validated(recipe, settings, in, out);
    scratch_remove();
    fclose(in);
    fclose(out);
}
