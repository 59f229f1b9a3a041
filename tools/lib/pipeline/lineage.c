#include "pipeline/lineage.h"

#include "base/memory.h"
#include "base/text.h"
#include "stage/transform.h"

static bool has_learner(const StageType *const *types, size_t from, size_t to) {
    for (size_t k = from; k < to; k++)
        if (types[k]->methods->part == LEARNS)
            return true;
    return false;
}

size_t first_misplaced(const StageType *const *types, size_t count, const char **why) {
    for (size_t k = 0; k < count; k++) {
        const Part part = types[k]->methods->part;
        const bool follows = has_learner(types, 0, k), leads = has_learner(types, k + 1, count);
        if (part == PREPARES && follows && !leads)
            *why = "prepares features, but comes after the learner";
        else if (part != PREPARES && part != RESCALES && part != LEARNS && leads && !follows)
            *why = "works on predictions, but comes before the learner";
        else if (part == CALIBRATES && k > 0 && types[k - 1]->methods->part == DECIDES)
            *why = "changes the probabilities, but comes after a stage that used them";
        else
            continue;
        return k;
    }
    return count;
}

// The columns that a stage makes of its own features. A table without rows is enough to show them.
static Table *columns_after(const Stage *stage) {
    const Names names = stage_names(stage);
    Table *table = table_new(0);
    for (size_t d = 0; d < names.p; d++)
        column_adopt_texts(table_append(table, names.features[d]), NEW(const char *, 1));
    stage->type->methods->apply(stage, table, NULL);
    return table;
}

static const char *feature_not_made(const Stage *earlier, const Stage *stage) {
    Table *made = columns_after(earlier);
    const Names names = stage_names(stage);
    Column **columns = table_find_all(made, names.features, names.p);
    size_t d = 0;
    while (d < names.p && columns[d])
        d++;
    FREE(columns);
    table_free(made);
    return d < names.p ? names.features[d] : NULL;
}

static void check_link(const Chain *chain, size_t k, const char *path) {
    const Stage *earlier = &chain->stages[k - 1], *stage = &chain->stages[k];
    if (as_transform(earlier) && !earlier->output.names && k > 1) // it has left the features alone
        earlier--;
    const char *absent = part_of(earlier) == PREPARES ? feature_not_made(earlier, stage) : NULL;
    const char *changed = fingerprint_clash(&earlier->output, &stage->input);
    if (absent || changed)
        fail_with(JOIN_IN_ORDER,
                  "%s: stage %zu, %s, was not fitted on the output of stage %zu, %s, %s '%.80s'",
                  path, k + 1, stage->type->tool, (size_t)(earlier - chain->stages) + 1,
                  earlier->type->tool,
                  absent ? "which has no column" : "which has other values in column",
                  absent ? absent : changed);
    if (!stage->input.names && text_equals(earlier->type->tool, stage->type->tool))
        fail_with(JOIN_IN_ORDER, "%s: stages %zu and %zu are both %s", path, k, k + 1,
                  stage->type->tool);
}

static void check_transforms(const Chain *chain, const char *path) {
    const Transform *last = NULL;
    for (size_t k = 0; k < chain->count; k++) {
        const Transform *transform = as_transform(&chain->stages[k]);
        if (transform && transform->undoes && last && !last->undoes &&
            last->method != transform->method)
            fail_with(JOIN_IN_ORDER, "%s: stage %zu undoes %s, but the target's transform was %s",
                      path, k + 1, TRANSFORM_NAMES[transform->method],
                      TRANSFORM_NAMES[last->method]);
        last = transform ? transform : last;
    }
}

void check_lineage(const Chain *chain, const char *path) {
    const StageType **types = NEW(const StageType *, chain->count);
    for (size_t k = 0; k < chain->count; k++)
        types[k] = chain->stages[k].type;
    const char *why = NULL;
    const size_t misplaced = first_misplaced(types, chain->count, &why);
    if (misplaced < chain->count)
        fail_with(JOIN_IN_ORDER, "%s: stage %zu, %s, %s", path, misplaced + 1,
                  types[misplaced]->tool, why);
    for (size_t k = max_size(chain->bundled, 1); k < chain->count; k++)
        check_link(chain, k, path);
    check_transforms(chain, path);
    FREE(types);
}
