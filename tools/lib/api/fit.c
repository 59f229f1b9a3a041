// The entry point that fits a recipe.
#include "api/call.h"
#include "api/handles.h"
#include "api/words.h"
#include "base/memory.h"
#include "base/text.h"
#include "pipeline/recipe.h"

// No value starts with two dashes, so a word that looks like one of these is one.
static void refuse_tool_options(char *const *words, size_t count) {
    static const char *const FOR_TOOLS[] = {"--save", "--load",     "--input",   "--report",
                                            "--grid", "--describe", "--version", "--help"};
    for (size_t k = 0; k < count; k++)
        for (size_t f = 0; f < LENGTH(FOR_TOOLS); f++)
            if (word_is_option(words[k], FOR_TOOLS[f]))
                fail_usage("%s is only for the tools, as the library's recipes read and write "
                           "nothing but the model; leave it out",
                           FOR_TOOLS[f]);
}

static void refuse_whole_cv(const char *value) {
    (void)value;
    fail_usage("--cv and --seed before the first stage write columns, which only the tool fit "
               "does; put them after a learner");
}

static const Option WHOLE_CV_OPTIONS[] = {{.name = "--cv", .validate = refuse_whole_cv},
                                          {.name = "--seed", .validate = refuse_whole_cv},
                                          {0}};

static void heed(const Step *step) {
    stop_if_asked();
    call_use_threads(step->common.threads);
}

static Chain fit_to_handle(const Recipe *recipe, const KpTable *train) {
    StepOutputs *outputs = NEW(StepOutputs, recipe->count);
    for (size_t k = 0; k < recipe->count; k++)
        outputs[k].is_saved = true;
    Table *table = handle_view(train, 0, train->rows);
    const Chain chain = recipe_fit(recipe, table, outputs);
    table_free(table);
    FREE(outputs);
    return chain;
}

typedef struct {
    const char *recipe;
    const KpTable *train;
    KpModel **model;
} Fitting;

static void fit(void *context) {
    const Fitting *call = context;
    require_argument(call->recipe, "recipe");
    require_argument(call->model, "model");
    size_t count = 0;
    char **words = split_words(call->recipe, &count);
    refuse_tool_options(words, count);
    CommonSettings common = {0};
    Options options = {0};
    options_add(&options, COMMON_OPTIONS, &common);
    options_add(&options, WHOLE_CV_OPTIONS, &common);
    const size_t first = options_parse(&options, words, count);
    Recipe recipe = recipe_parse(words + first, count - first, &common);
    recipe.before_step = heed;

    require_rows(call->train, "train");
    call_use_threads(common.threads);
    KpModel *model = NEW(KpModel, 1);
    model->predictor = predictor_adopt_chain(fit_to_handle(&recipe, call->train), FOR_ALL_COLUMNS);
    TextStream *stream = text_stream_open();
    chain_save(&model->predictor.chain, stream->file);
    model->text = text_stream_close(stream);
    recipe_free(&recipe);
    options_free(&options);
    texts_free(words, count);
    *call->model = model;
}

KpStatus kp_model_fit(const char *recipe, const KpTable *train, KpModel **model) {
    CLEAR_RESULT(model);
    return api_call(fit, &(Fitting){.recipe = recipe, .train = train, .model = model});
}
