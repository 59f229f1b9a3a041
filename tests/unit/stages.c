// Two stages of every type, found by name and alive in one process, do not disturb each other.
#include "base/memory.h"
#include "base/text.h"
#include "expect.h"
#include "frame/labels.h"
#include "frame/schema.h"
#include "numeric/array.h"
#include "numeric/random.h"
#include "pipeline/registry.h"
#include "pipeline/step.h"
#include "table/tsv_read.h"
#include "table/tsv_write.h"

#include <string.h>

enum { ROWS = 60, MOST_WORDS = 4 };

typedef struct {
    const char *tool;
    const char *options; // between spaces
} Case;

// Two labels for a classifier. A gap in x2 gives encode something to learn.
static Table *table_for(const Case *c, size_t seed) {
    const bool has_values = stage_type_named(c->tool)->model && !strstr(c->options, "--classify") &&
                            !text_equals(c->tool, "svm") && !text_equals(c->tool, "pegasos");
    Random *random = random_new(seed);
    FILE *file = tmpfile();
    fputs("x1\tx2\t.y\t.pred\t.a.pred\t.a.cv\t.cv\t.prob\n", file);
    for (size_t i = 0; i < ROWS; i++) {
        const double x1 = random_normal(random), x2 = random_normal(random);
        const double f = x1 + sin(x2) + random_normal(random) / 2;
        if (i == 0 && text_equals(c->tool, "encode"))
            fprintf(file, "%g\tNA", x1);
        else
            fprintf(file, "%g\t%g", x1, x2);
        fprintf(file, "\t%g\t%g\t%g\t%g\t%g\t%g\n", has_values ? f : f > 0, x1, x1, x1, x1,
                sigmoid(x1));
    }
    rewind(file);
    TsvReader reader = tsv_open(file, "the table");
    Table *table = tsv_read(&reader, SIZE_MAX);
    if (text_equals(c->tool, "transform"))
        table_drop(table, ".prob");
    tsv_close(&reader);
    fclose(file);
    random_free(random);
    return table;
}

static Stage fitted(const Case *c, size_t seed) {
    char *text = text_copy(c->options), *words[MOST_WORDS];
    size_t count = 0;
    for (char *rest = *text ? text : NULL; rest;)
        words[count++] = strsep(&rest, " ");
    Step *step = step_new(stage_type_named(c->tool));
    options_parse(&step->options, words, count);
    step_check(step);
    Table *table = table_for(c, seed);
    const Stage stage = step_fit(step, table, (StepOutputs){0});
    table_free(table);
    step_free(step);
    FREE(text);
    return stage;
}

static void apply(const Stage *stage, Table *table) {
    const Chain chain = {.count = 1, .stages = (Stage *)stage};
    EXPECT(!chain_apply(&chain, table).failed, "%s cannot be applied", stage->type->tool);
}

// What the stage makes of a third table.
static char *output_of(const Case *c, const Stage *stage) {
    Table *table = table_for(c, 3);
    apply(stage, table);
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    tsv_write_rows(file, table);
    fclose(file);
    table_free(table);
    return text;
}

static char *output_alone(const Case *c, size_t seed) {
    Stage stage = fitted(c, seed);
    char *text = output_of(c, &stage);
    stage_free(&stage);
    return text;
}

static void expect_output(const Case *c, const Stage *stage, const char *wanted) {
    char *text = output_of(c, stage);
    EXPECT(text_equals(text, wanted), "%s: one stage changed another's output", c->tool);
    FREE(text);
}

static void check(const Case *c, const Case *other) {
    char *first_alone = output_alone(c, 1), *second_alone = output_alone(other, 2);
    EXPECT(!text_equals(first_alone, second_alone), "%s: the two do not differ", c->tool);
    Stage first = fitted(c, 1), second = fitted(other, 2);
    expect_output(c, &first, first_alone);
    expect_output(c, &second, second_alone);
    stage_free(&second);
    expect_output(c, &first, first_alone);
    stage_free(&first);
    FREE(first_alone);
    FREE(second_alone);
    puts(c->tool);
}

int main(void) {
    const Case cases[] = {{"encode", ""},
                          {"standardize", "--method rank"},
                          {"platt", "--in-sample"},
                          {"conformal", "--level 0.8 --task regress"},
                          {"blend", ""},
                          {"linear", ""},
                          {"pegasos", ""},
                          {"svm", ""},
                          {"svr", ""},
                          {"krr", ""},
                          {"krr", "--centers 20"},
                          {"gp", "--ard"},
                          {"gp", "--classify"},
                          {"gp", "--kernel auto"},
                          {"gp", "--kernel auto --classify"},
                          {"gam", ""},
                          {"trees", ""},
                          {"trees", "--early-stop --trees 10"}};
    for (size_t k = 0; k < LENGTH(cases); k++)
        if (stage_type_named(cases[k].tool)) // a build without XGBoost has no trees
            check(&cases[k], &cases[k]);
    // These learn nothing from the rows.
    check(&(Case){"decide", "--threshold 0.2"}, &(Case){"decide", "--threshold 0.8"});
    check(&(Case){"transform", "--undo"}, &(Case){"transform", "--undo --method log1p"});
    EXPECT(!stage_type_named("score"), "score is no stage");
    return failures > 0;
}
