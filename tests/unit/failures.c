// Makes every type of stage fail as it is fitted, saved, loaded and applied, by bad input and by
// refusing one allocation. The caller must get the message, nothing may leak, and the next call
// must give the same answer as before.
//
// Usage: failures SAMPLES [CASE], where SAMPLES is how many allocations to refuse in each part.
#include "base/attempt.h"
#include "base/text.h"
#include "expect.h"
#include "heap.h"
#include "pipeline/cross_validation.h"
#include "pipeline/predicting.h"
#include "pipeline/registry.h"
#include "stage/model_file.h"
#include "table/tsv_read.h"
#include "table/tsv_write.h"

#include <dirent.h>
#include <gsl/gsl_errno.h>

enum { MOST_WORDS = 32, MOST_STEPS = 8, MOST_BYTES = 1 << 20 };

static const char MODEL[] = "model", SCRATCH[] = "scratch";

typedef struct {
    const char *recipe;
    size_t classes, rows; // no classes for a target of values
    size_t folds;         // of the whole recipe, or 0
} Case;

// The case at hand, and what is to go wrong with it.
static struct {
    Case c;
    char input[MOST_BYTES], output[MOST_BYTES];
    Recipe recipe;
    Chain chain;
    Predictor predictor;
    Table *table;                        // that is being fitted
    size_t step, starts[MOST_STEPS + 2]; // the allocations before each step
    size_t spoilt_step, spoilt_line;     // counted from 1; 0 for none
    bool saves_nan;
} now;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names.
void __real_store_numbers(Archive *file, const char *name, double **values, size_t rows,
                          size_t columns);

void __wrap_store_numbers(Archive *file, const char *name, double **values, size_t rows,
                          size_t columns) {
    if (now.saves_nan)
        store_number(file, name, &(double){NAN});
    __real_store_numbers(file, name, values, rows, columns);
}

// NOLINTEND(bugprone-reserved-identifier)

// The column `town` has text and gaps, for a recipe that encodes.
static void make_input(void) {
    static const char *const TOWNS[] = {"ayr", "bath", "cork", "NA"};
    const bool encodes = strstr(now.c.recipe, "encode") || strstr(now.c.recipe, "auto");
    Random *random = random_new(1);
    char *end = now.input + sprintf(now.input, "x1\tx2\t%stown\t.y\t.set\n", encodes ? "" : ".");
    for (size_t i = 0; i < now.c.rows; i++) {
        const double x1 = random_normal(random), x2 = random_normal(random);
        const double f = x1 + sin(x2) + random_normal(random) / 2;
        const int class = (f > 0) + (now.c.classes > 2 && f > 1);
        end += sprintf(end, "%g\t%g\t%s\t%g\t%s\n", x1, x2, TOWNS[i % LENGTH(TOWNS)],
                       now.c.classes ? class : exp(f / 2), i % 7 ? "train" : "test");
    }
    random_free(random);
}

static Table *read_input(void) {
    FILE *file = track(fmemopen(now.input, strlen(now.input), "r"), close_file);
    TsvReader reader = tsv_open(file, "the table");
    Table *table = tsv_read(&reader, SIZE_MAX);
    tsv_close(&reader);
    release(file, close_file);
    return table;
}

static void write_output(Table *table) {
    FILE *file = track(fmemopen(now.output, sizeof now.output, "w"), close_file);
    tsv_write_rows(file, table);
    release(file, close_file);
    table_free(table);
}

// Leaves no feature, target or prediction for a stage to read.
static void spoil(Table *table) {
    for (size_t c = table->width; c-- > 0;)
        if (!text_equals(table->columns[c]->name, ".set"))
            table_drop(table, table->columns[c]->name);
}

static void before_step(const Step *step) {
    (void)step;
    if (!now.table) // in a fold
        return;
    now.starts[++now.step] = allocations;
    if (now.step == now.spoilt_step)
        spoil(now.table);
}

// Each piece of work frees all that it makes, but for a chain if it is given a place for that.
static void fit(void *kept) {
    StepOutputs outputs[MOST_STEPS];
    for (size_t k = 0; k < MOST_STEPS; k++)
        outputs[k] = (StepOutputs){.is_saved = true};
    Table *input = read_input(), *table = now.table = table_view(input, NULL, input->rows);
    now.step = 0;
    Chain chain = recipe_fit(&now.recipe, table, outputs);
    now.table = NULL;
    if (now.c.folds > 0)
        cross_validate_recipe(&now.recipe, input, table, now.c.folds, 0);
    write_output(table);
    table_free(input);
    if (kept)
        *(Chain *)kept = chain;
    else
        chain_free(&chain);
}

static void save(void *path) {
    FILE *file = track(fopen(path, "w"), close_file);
    chain_save(&now.chain, file);
    release(file, close_file);
}

static void load(void *path) {
    Predictor predictor;
    require_success(predictor_load(path, FOR_ALL_COLUMNS, &predictor));
    predictor_free(&predictor);
}

// Damages a line once the checksums have passed. It succeeds if there are fewer lines.
static void load_spoilt(void *path) {
    ModelFile file = model_file_read(path);
    size_t line = 0;
    for (Block *block = file.blocks + 1; block < file.blocks + file.count; block++) {
        for (char *at = block->fields.rest; *at; at = strchr(at, '\n') + 1)
            if (++line == now.spoilt_line)
                *at = '?';
        Stage stage = stage_read(stage_type_named(block->tool), &block->fields);
        stage_free(&stage);
    }
    model_file_free(&file);
}

static void apply(void *unused) {
    (void)unused;
    Table *table = read_input();
    Predicting predicting = predicting_open(&now.predictor);
    require_success(predicting_apply(&predicting, table));
    predicting_close(&predicting);
    write_output(table);
}

static void apply_spoilt(void *unused) {
    (void)unused;
    Table *table = read_input();
    for (size_t k = 0; k < now.spoilt_step; k++) {
        if (k + 1 == now.spoilt_step)
            spoil(table);
        require_success(chain_apply(&(Chain){.count = 1, .stages = now.chain.stages + k}, table));
    }
    table_free(table);
}

static size_t open_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    size_t count = 0;
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

// Returns whether the work failed. The libraries keep some memory from one call for the next, so
// only growth that a repeat shows again is a leak.
static bool fails_cleanly(Work *work, const void *context, size_t refused, Failure *failure) {
    const size_t descriptors = open_descriptors();
    const Listener *listener = current_listener();
    bool has_failed = false, has_grown = true;
    for (size_t tries = 0; has_grown && tries < 4; tries++) {
        const ptrdiff_t held = heap_in_use();
        refuse_allocation(refused);
        has_failed = !attempt(work, (void *)context, failure);
        has_grown = heap_in_use() > held;
    }
    const char *what = has_failed ? failure->text : "no failure";
    EXPECT(!has_grown, "%s: memory leaks after allocation %zu: %s", now.c.recipe, refused, what);
    EXPECT(open_descriptors() == descriptors, "%s: a file stays open: %s", now.c.recipe, what);
    EXPECT(current_listener() == listener, "%s: the listener has changed", now.c.recipe);
    return has_failed;
}

// Returns how many allocations the work makes.
static size_t expect_success(Work *work, const void *context) {
    Failure failure;
    EXPECT(!fails_cleanly(work, context, 0, &failure), "%s: %s", now.c.recipe, failure.text);
    return allocations;
}

// Refuses, one at a time, up to `samples` of the allocations after the `first` and up to the
// `last`.
static void starve(Work *work, const void *context, size_t first, size_t last, size_t samples) {
    const size_t count = min_size(samples, last - first);
    for (size_t k = 0; k < count; k++) {
        const size_t refused = first + 1 + (2 * k + 1) * (last - first) / (2 * count);
        Failure failure;
        const bool has_failed = fails_cleanly(work, context, refused, &failure);
        EXPECT(has_failed ? strstr(failure.text, "out of memory") != NULL : allocations < refused,
               "%s: allocation %zu: %s", now.c.recipe, refused,
               has_failed ? failure.text : "no failure");
    }
}

static void check_fit(size_t samples) {
    const size_t steps = now.recipe.count;
    size_t starts[LENGTH(now.starts)];
    now.starts[steps + 1] = expect_success(fit, NULL);
    memcpy(starts, now.starts, sizeof starts);
    char *wanted = text_copy(now.output);
    for (size_t k = 1; k <= steps; k++) {
        Failure failure;
        now.spoilt_step = k;
        const char *tool = now.recipe.steps[k - 1]->type->tool;
        EXPECT(fails_cleanly(fit, NULL, 0, &failure) && *failure.text && failure.speaker &&
                   text_equals(failure.speaker, tool),
               "%s: %s does not refuse to fit a bad table", now.c.recipe, tool);
        now.spoilt_step = 0;
        starve(fit, NULL, k > 1 ? starts[k] : 0, starts[k + 1], samples);
        puts(tool);
    }
    refuse_allocation(0);
    fit(&now.chain);
    EXPECT(text_equals(now.output, wanted), "%s: a failure changed the next fit", now.c.recipe);
    FREE(wanted);
}

static void check_save_and_load(size_t samples) {
    Failure failure;
    now.saves_nan = true;
    EXPECT(fails_cleanly(save, SCRATCH, 0, &failure) && strstr(failure.text, "not finite"),
           "%s: NaN is saved", now.c.recipe);
    now.saves_nan = false;
    starve(save, SCRATCH, 0, expect_success(save, SCRATCH), samples);
    expect_success(save, MODEL);
    EXPECT(fails_cleanly(load, "/proc/self/status", 0, &failure) &&
               strstr(failure.text, SAVE_A_MODEL),
           "%s: anything loads", now.c.recipe);
    for (now.spoilt_line = 1; fails_cleanly(load_spoilt, MODEL, 0, &failure);
         now.spoilt_line += 1 + now.spoilt_line / samples)
        EXPECT(strstr(failure.text, "damaged"), "%s: %s", now.c.recipe, failure.text);
    EXPECT(now.spoilt_line > 4, "%s: a damaged model loads", now.c.recipe);
    starve(load, MODEL, 0, expect_success(load, MODEL), samples * now.recipe.count);
}

// The model is older than each attempt, and must come through all of them.
static void check_apply(size_t samples) {
    refuse_allocation(0);
    require_success(predictor_load(MODEL, FOR_ALL_COLUMNS, &now.predictor));
    apply(NULL);
    char *wanted = text_copy(now.output);
    for (now.spoilt_step = now.chain.count; now.spoilt_step > 0; now.spoilt_step--) {
        Failure failure;
        const Stage *stage = &now.chain.stages[now.spoilt_step - 1];
        // New rows need not have a target to transform.
        EXPECT(fails_cleanly(apply_spoilt, NULL, 0, &failure) || part_of(stage) == RESCALES,
               "%s: %s is applied to a bad table", now.c.recipe, stage->type->tool);
    }
    starve(apply, NULL, 0, expect_success(apply, NULL), samples * now.recipe.count);
    expect_success(apply, NULL);
    EXPECT(text_equals(now.output, wanted), "%s: a failure changed the model", now.c.recipe);
    FREE(wanted);
    predictor_free(&now.predictor);
}

static void check(Case c, size_t samples) {
    char *text = text_copy(c.recipe), *words[MOST_WORDS];
    size_t count = 0;
    for (char *rest = text; rest;)
        words[count++] = strsep(&rest, " ");
    now.c = c;
    now.recipe = recipe_parse(words, count, &(CommonSettings){0});
    now.recipe.before_step = before_step;
    make_input();
    check_fit(samples);
    check_save_and_load(samples);
    check_apply(samples);
    chain_free(&now.chain);
    recipe_free(&now.recipe);
    FREE(text);
}

static const Case CASES[] = {
    {"encode then standardize then svm --cv 2 then platt then decide --threshold 0.3", .rows = 40,
     .classes = 2},
    {"transform then gam --cv 2 then conformal --level 0.8 --quantiles 0.5 --above 1 then "
     "transform --undo",
     .rows = 40},
    {"linear --cv 2 --as a then svr --cv 2 --as b then blend", .rows = 40},
    {"standardize --method rank then linear", .rows = 40, .classes = 3, .folds = 2},
    {"encode --method target then linear", .rows = 40, .classes = 3},
    {"pegasos", .rows = 40, .classes = 2},
    {"svm --gamma 1,2 --cv 2", .rows = 40, .classes = 3},
    {"krr --solver iterative", .rows = 400}, // enough for threads
    {"krr --centers 10", .rows = 40},
    {"gp --ard", .rows = 30},
    {"gp --kernel rbf+linear", .rows = 20},
    {"gp --classify", .rows = 20, .classes = 2},
    {"gp --neighbors 4", .rows = 20},
    {"gp --kernel auto", .rows = 20},
    {"gp --kernel auto --likelihood poisson", .rows = 20},
    {"gp --kernel auto --classify", .rows = 20, .classes = 2},
    {"trees --early-stop --trees 2 --cv 2", .rows = 40, .classes = 3},
    {"trees --trees 2", .rows = 40, .classes = 3}};

int main(int argc, char **argv) {
    gsl_set_error_handler_off();
    set_listener(&(Listener){0});
    for (size_t k = 0; k < LENGTH(CASES); k++) {
        const bool is_built = stage_type_named("trees") || !strstr(CASES[k].recipe, "trees");
        if (is_built && (argc < 3 || k == strtoul(argv[2], NULL, 10)))
            check(CASES[k], argc > 1 ? strtoul(argv[1], NULL, 10) : 1);
    }
    set_listener(NULL);
    return failures > 0;
}
