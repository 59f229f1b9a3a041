#include "pipeline/predictor.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/headers.h"
#include "frame/labels.h"
#include "frame/prediction_names.h"
#include "frame/schema.h"
#include "pipeline/lineage.h"
#include "pipeline/registry.h"
#include "stage/learner.h"
#include "stage/transform.h"

enum { CELLS_AT_ONCE = 1 << 19, FEWEST_ROWS_AT_ONCE = 64 };

static const StageType *known_type(const char *tool, const char *path) {
    const StageType *type = stage_type_named(tool);
    if (!type)
        fail("%s has a model of %.40s, which this build lacks", path, tool);
    return type;
}

// A learner's labels are either as typed, or the codes that it or an earlier stage made.
static const char *recoded_label(const Chain *chain, const Stage *learner) {
    const Names fitted = stage_names(learner);
    const bool has_codes = is_code(fitted.labels[0]) && is_code(fitted.labels[1]);
    const char *positive = chain->target.positive;
    for (const Stage *stage = chain->stages; has_codes && stage <= learner; stage++)
        positive = stage->recoding.positive ? stage->recoding.positive : positive;
    const Stage *calibrator = last_of_part(chain, CALIBRATES);
    const char *later = calibrator && calibrator > learner ? calibrator->recoding.positive : NULL;
    if (later && !labels_match(later, positive ? positive : fitted.labels[1]))
        fail_with(NAME_THE_POSITIVE_EARLIER,
                  "the model's probabilities are for '%.80s', but its learner's scores are not",
                  later);
    return positive ? positive : later;
}

static void take_classes(Predictor *predictor) {
    const Chain *chain = &predictor->chain;
    const Stage *learner = last_of_part(chain, LEARNS);
    const Names fitted = learner ? stage_names(learner) : (Names){0}, typed = chain->target.names;
    const char *positive = fitted.classes == 2 ? recoded_label(chain, learner) : NULL;
    char **labels = NEW(char *, fitted.classes);
    predictor->classes = (Names){.classes = fitted.classes, .labels = labels};
    predictor->is_recoded = positive != NULL;
    if (!positive) {
        for (size_t c = 0; c < fitted.classes; c++)
            labels[c] = text_copy(fitted.labels[c]);
        return;
    }
    labels[0] = typed.classes == 2
                    ? text_copy(typed.labels[labels_match(typed.labels[0], positive)])
                    : other_than(positive);
    labels[1] = text_copy(positive);
}

static void drop_needless_stages(Chain *chain, Purpose purpose) {
    size_t kept = 0, rescalings = 0;
    for (Stage *stage = chain->stages; stage < chain->stages + chain->count; stage++) {
        const Transform *transform = as_transform(stage);
        rescalings += transform && !transform->undoes;
        if (part_of(stage) == DECIDES ||
            (purpose == FOR_LOSSES && transform && transform->undoes && rescalings == 1))
            stage_free(stage);
        else
            chain->stages[kept++] = *stage;
    }
    chain->count = kept;
}

Predictor predictor_adopt_chain(Chain chain, Purpose purpose) {
    Predictor predictor = {.chain = chain};
    take_classes(&predictor);
    if (purpose != FOR_ALL_COLUMNS)
        drop_needless_stages(&predictor.chain, purpose);
    predictor.inputs = inputs_of(&predictor.chain);
    return predictor;
}

Status predictor_adopt_file(ModelFile file, Purpose purpose, Predictor *predictor) {
    const char *path = file.blocks[0].fields.path;
    const Chain saved = chain_adopt_file(file, known_type);
    check_lineage(&saved, path);
    *predictor = predictor_adopt_chain(saved, purpose);
    Chain *chain = &predictor->chain;
    const bool skips_sd = purpose != FOR_ALL_COLUMNS && predictor->classes.classes == 0 &&
                          !last_of_part(chain, BLENDS);
    Status status = SUCCESS;
    for (size_t k = 0; k < chain->count && !status.failed; k++) {
        const ModelType *model = chain->stages[k].type->model;
        const LearnerSettings lean = {.model = model ? model->without_sd : NULL};
        status = stage_restore(&chain->stages[k], skips_sd && lean.model ? &lean : NULL);
    }
    return status;
}

Status predictor_load(const char *path, Purpose purpose, Predictor *predictor) {
    return predictor_adopt_file(model_file_read(path), purpose, predictor);
}

void predictor_free(Predictor *predictor) {
    inputs_free(&predictor->inputs);
    chain_free(&predictor->chain);
    names_free(&predictor->classes);
}

Names predictor_features(const Predictor *predictor) {
    const Inputs *inputs = &predictor->inputs;
    return (Names){.p = feature_count(inputs), .features = inputs->names};
}

// The features of the first stage that has any, including those that it set aside.
static Names fitted_columns(const Predictor *predictor) {
    Names names = {0};
    for (size_t k = 0; k < predictor->chain.count && names.p == 0; k++)
        names = stage_names(&predictor->chain.stages[k]);
    return names;
}

size_t predictor_batch_rows(const Predictor *predictor) {
    size_t widest = 1;
    for (size_t k = 0; k < predictor->chain.count; k++) {
        const Names names = stage_names(&predictor->chain.stages[k]);
        widest = max_size(widest, names.p + 2 * names.classes);
    }
    return max_size(CELLS_AT_ONCE / widest, FEWEST_ROWS_AT_ONCE);
}

void predictor_read_dates_as(Predictor *predictor, const char *format) {
    for (size_t k = 0; k < predictor->chain.count; k++)
        if (stage_encoder(&predictor->chain.stages[k]))
            encoder_read_dates_as(stage_encoder(&predictor->chain.stages[k]), format);
    for (size_t d = 0; d < predictor->inputs.count; d++)
        predictor->inputs.encodings[d].new_format = format;
}

void predictor_match_headers(const Predictor *predictor, Table *table) {
    match_headers(table, predictor->inputs.names, predictor->inputs.count);
}

// The target is matched along with the features, so that one of them is not taken for it.
void predictor_find_target(const Predictor *predictor, Table *table) {
    char *name = predictor->chain.target.name;
    if (!name || table_find(table, ".y"))
        return;
    const Names features = fitted_columns(predictor);
    char **names = NEW(char *, features.p + 1);
    for (size_t d = 0; d < features.p; d++)
        names[d] = features.features[d];
    names[features.p] = name;
    Column **columns = find_headers(table, names, features.p + 1);
    if (columns[features.p])
        column_rename(columns[features.p], ".y");
    FREE(columns);
    FREE(names);
}

void predictor_check_positive(const Predictor *predictor, Recoder *recoder) {
    const Names *classes = &predictor->classes;
    if (!recoder->positive || !last_of_part(&predictor->chain, LEARNS))
        return;
    if (classes->classes != 2)
        fail_usage("'%.80s' is named as positive, but the model is not of two classes",
                   recoder->positive);
    if (labels_match(recoder->positive, classes->labels[1]))
        recoder->positive = NULL;
    else if (predictor->is_recoded || !is_code(classes->labels[0]) ||
             !is_code(classes->labels[1]) || is_code(recoder->positive))
        fail_as_other_positive(recoder->positive, classes->labels[1]);
}

// Whether a 0 or 1 in the target can only have come from recoding it.
static bool reads_codes(const Predictor *predictor) {
    const Chain *chain = &predictor->chain;
    bool had_codes = is_code(predictor->classes.labels[1]);
    for (size_t c = 0; c < chain->target.names.classes; c++)
        had_codes |= is_code(chain->target.names.labels[c]);
    for (size_t k = 0; k < chain->count; k++)
        had_codes |= chain->stages[k].recoding.positive && chain->stages[k].recoding.had_codes;
    return !had_codes;
}

// Applies the transforms that no later one undoes.
static void rescale_target(const Chain *chain, Table *table) {
    size_t depth = 0;
    const Stage **open = NEW(const Stage *, chain->count);
    for (const Stage *stage = chain->stages; stage < chain->stages + chain->count; stage++) {
        const Transform *transform = as_transform(stage);
        if (transform && !transform->undoes)
            open[depth++] = stage;
        else if (transform && depth > 0)
            depth--;
    }
    for (size_t k = 0; k < depth; k++)
        open[k]->type->methods->apply(open[k], table, NULL);
    FREE(open);
}

void predictor_settle_target(const Predictor *predictor, Table *table) {
    Column *y = table_find(table, ".y");
    drop_predictions(table);
    rescale_target(&predictor->chain, table);
    if (!y || !predictor->is_recoded || !reads_codes(predictor))
        return;
    const char *typed[] = {table_keep_text(table, predictor->classes.labels[0]),
                           table_keep_text(table, predictor->classes.labels[1])};
    const char **labels = column_editable_cells(y);
    for (size_t i = 0; i < table->rows; i++)
        if (is_code(labels[i]))
            labels[i] = typed[labels_match(labels[i], "1")];
}

size_t predictor_class_of(const Predictor *predictor, const char *label) {
    const Names *classes = &predictor->classes, *typed = &predictor->chain.target.names;
    const size_t class = find_label(label, classes->labels, classes->classes);
    if (class != ABSENT || !predictor->is_recoded)
        return class;
    const bool is_known = typed->classes > 0
                              ? find_label(label, typed->labels, typed->classes) != ABSENT
                              : !labels_nearly_match(label, classes->labels[1]);
    return is_known ? 0 : ABSENT;
}
