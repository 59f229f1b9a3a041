// Two stages of every type, found by name and alive in one process, do not disturb each other.
#include "base/memory.h"
#include "base/text.h"
#include "expect.h"
#include "frame/predicted.h"
#include "model/gam.h"
#include "model/gp.h"
#include "model/krr.h"
#include "model/pegasos.h"
#include "model/svm.h"
#include "model/trees.h"
#include "pipeline/chain.h"
#include "pipeline/registry.h"
#include "stage/blend.h"
#include "stage/conformal.h"
#include "stage/decide.h"
#include "stage/encode.h"
#include "stage/learner.h"
#include "stage/platt.h"
#include "stage/standardize.h"
#include "stage/transform.h"
#include "table/tsv_read.h"
#include "table/tsv_write.h"

enum { ROWS = 60 };

typedef struct {
    const char *tool;
    const void *settings;
} Case;

// Two labels for a classifier. A gap in x2 gives encode something to learn.
static Table *table_for(const Case *c, size_t seed) {
    const ModelType *model = stage_type_named(c->tool).model;
    const bool has_values = model && model->task(c->settings).kind != TASK_CLASSES;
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
    const StageType type = stage_type_named(c->tool);
    LearnerSettings learner = LEARNER_DEFAULTS;
    learner.model = c->settings;
    Table *table = table_for(c, seed);
    Report report = {0};
    Stage stage;
    const Status status =
        stage_fit(type, type.model ? &learner : c->settings, table, &report, &stage);
    EXPECT(!status.failed, "%s: %s", c->tool, status.cause);
    report_free(&report);
    table_free(table);
    return stage;
}

static void apply(const Stage *stage, Table *table) {
    const Chain chain = {.count = 1, .stages = (Stage *)stage};
    EXPECT(!chain_apply(&chain, table).failed, "%s cannot be applied", stage->type.tool);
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
    KrrSettings on_centers = KRR_DEFAULTS;
    on_centers.centers = 20;
    GpSettings ard = GP_DEFAULTS, classifier = GP_DEFAULTS;
    ard.ard = classifier.classify = true;
    const Case cases[] = {{"encode", &(EncodeSettings){.categorical.count = 0}},
                          {"standardize", &(StandardizeSettings){SCALE_RANKS}},
                          {"platt", &(PlattSettings){.is_in_sample = true}},
                          {"conformal", &(ConformalSettings){0.8, TASK_REGRESS}},
                          {"blend", &(BlendSettings){.members.count = 0}},
                          {"linear", &(LinearSettings)LINEAR_DEFAULTS},
                          {"pegasos", &(PegasosSettings)PEGASOS_DEFAULTS},
                          {"svm", &(SvmSettings)SVM_DEFAULTS},
                          {"svr", &(SvmSettings)SVM_DEFAULTS},
                          {"krr", &(KrrSettings)KRR_DEFAULTS},
                          {"krr", &on_centers},
                          {"gp", &ard},
                          {"gp", &classifier},
                          {"gp", &(GpSettings){.is_auto = true}},
                          {"gp", &(GpSettings){.is_auto = true, .classify = true}},
                          {"gam", &(GamSettings)GAM_DEFAULTS},
                          {"trees", &(TreeSettings)TREES_DEFAULTS}};
    for (size_t k = 0; k < LENGTH(cases); k++)
        if (stage_type_named(cases[k].tool).methods) // a build without XGBoost has no trees
            check(&cases[k], &cases[k]);
    // These learn nothing from the rows.
    check(&(Case){"decide", &(DecideSettings){0.2}}, &(Case){"decide", &(DecideSettings){0.8}});
    check(&(Case){"transform", &(Transform){TRANSFORM_LOG, true}},
          &(Case){"transform", &(Transform){TRANSFORM_LOG1P, true}});
    EXPECT(!stage_type_named("score").methods, "score is no stage");
    return failures > 0;
}
