// The entry points that need no model: suggest and drift.
#include "api/call.h"
#include "api/handles.h"
#include "api/words.h"
#include "base/memory.h"
#include "base/text.h"
#include "drift/drift.h"
#include "suggest/suggest.h"

typedef struct {
    const char *line;
    const KpTable *rows, *other;
    KpTable **result;
    // While it runs.
    size_t word_count;
    char **words;
    Options options;
    CommonSettings common;
} Call;

static void parse_options(Call *call, const OptionGroup *groups, void *settings) {
    require_argument(call->line, "options");
    require_argument(call->result, "result");
    call->words = split_words(call->line, &call->word_count);
    options_add_groups(&call->options, groups, settings);
    options_add(&call->options, COMMON_OPTIONS, &call->common);
    const size_t read = options_parse(&call->options, call->words, call->word_count);
    if (read < call->word_count)
        fail_usage("'%.80s' is not an option", call->words[read]);
    call_use_threads(call->common.threads);
}

static Table *view_of(const KpTable *handle, const char *name) {
    require_rows(handle, name);
    return handle_view(handle, 0, handle->rows);
}

// It frees the tables.
static void finish(Call *call, Table *result, Table *rows, Table *other) {
    KpTable *handle = handle_new(result->rows);
    for (size_t c = 0; c < result->width; c++)
        handle_put(handle, 0, result->columns[c]);
    table_free(result);
    table_free(rows);
    if (other)
        table_free(other);
    options_free(&call->options);
    texts_free(call->words, call->word_count);
    *call->result = handle;
}

static void suggest_runs(void *context) {
    Call *call = context;
    SuggestSettings settings = SUGGEST_DEFAULTS;
    parse_options(call, (const OptionGroup[]){{SUGGEST_OPTIONS, 0}, {0}}, &settings);
    suggest_check_options(&call->options, call->other != NULL);
    Table *runs = call->rows ? handle_view(call->rows, 0, call->rows->rows) : table_new(0),
          *candidates = call->other ? view_of(call->other, "candidates") : NULL;
    if (runs->width > 0)
        roles_rename(runs, &call->common.roles);
    finish(call, suggest_table(runs, candidates, &settings), runs, candidates);
}

KpStatus kp_suggest(const char *options, const KpTable *runs, const KpTable *candidates,
                    KpTable **result) {
    CLEAR_RESULT(result);
    return api_call(suggest_runs,
                    &(Call){.line = options, .rows = runs, .other = candidates, .result = result});
}

static void test_drift(void *context) {
    Call *call = context;
    DriftSettings settings = DRIFT_DEFAULTS;
    parse_options(call, (const OptionGroup[]){DRIFT_OPTION_GROUPS(0), {0}}, &settings);
    drift_check_options(&call->options);
    Table *new = view_of(call->rows, "rows"), *old = view_of(call->other, "against");
    settings.roles = call->common.roles;
    Table *result = settings.judges_each ? table_new(new->rows) : drift_table(old, new, &settings);
    if (settings.judges_each)
        table_adopt_numbers(result, NOVELTY, novelty_of(old, new, &settings));
    finish(call, result, new, old);
}

KpStatus kp_drift(const char *options, const KpTable *rows, const KpTable *against,
                  KpTable **result) {
    CLEAR_RESULT(result);
    return api_call(test_drift,
                    &(Call){.line = options, .rows = rows, .other = against, .result = result});
}
