#include "explain/probe.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_columns.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "frame/weights.h"
#include "numeric/array.h"
#include "stage/learner.h"
#include "table/cells.h"

bool is_offset_name(const Chain *chain, const char *name) {
    for (size_t k = 0; k < chain->count; k++) {
        const char *offset = stage_names(&chain->stages[k]).offset;
        if (offset && text_equals(offset, name))
            return true;
    }
    return false;
}

static void find_sources(Probe *probe) {
    const Table *table = probe->table;
    const Names read = predictor_features(probe->predictor);
    Dictionary is_read = {0};
    for (size_t d = 0; d < read.p; d++)
        dictionary_add(&is_read, read.features[d]);
    Column **features = NEW(Column *, table->width);
    size_t *column = NEW(size_t, table->width), count = 0;
    probe->source_of_column = NEW(size_t, table->width);
    for (size_t c = 0; c < table->width; c++) {
        features[count] = table->columns[c];
        column[count] = c;
        probe->source_of_column[c] = ABSENT;
        count += dictionary_find(&is_read, features[count]->name) != ABSENT &&
                 !is_offset_name(&probe->predictor->chain, table->columns[c]->name);
    }
    probe->sources = infer_sources(features, count, NULL);
    for (size_t d = 0; d < count; d++)
        probe->source_of_column[column[d]] = probe->sources.of_feature[d];
    dictionary_free(&is_read);
    FREE(column);
    FREE(features);
}

// The column that is named, or else .fit_weight, or else the one that weighed the learner's rows.
static const Column *weights_for(const Stage *learner, const Table *table, NameList name) {
    const Column *column = weight_column(table, name);
    return column || !learner_weight(learner) ? column
                                              : find_as_named(table, learner_weight(learner));
}

const Stage *learner_to_explain(const Predictor *predictor) {
    const Stage *learner = last_of_part(&predictor->chain, LEARNS);
    if (!learner)
        fail("the model has no learner, so there is nothing to explain");
    return learner;
}

Probe probe_new(const Predictor *predictor, const Table *table, bool needs_target,
                const ExplainSettings *settings) {
    const Stage *learner = learner_to_explain(predictor);
    Probe probe = {.predictor = predictor, .random = random_new(settings->seed)};
    size_t count = 0, *rows = rows_to_score(table, settings->set, &count);
    if (needs_target)
        count = keep_labeled(table, rows, count, "used");
    const Column *weights = weights_if_whole(weights_for(learner, table, settings->weight),
                                             settings->weight, rows, count);
    if (weights && settings->weight.count == 0)
        note("weighing the rows by column '%.200s', as the learner did", weights->name);
    double *weight = weigh_rows(weights, rows, &count);
    if (count < 2)
        fail("there is only one row, and a column needs several to vary");
    const size_t kept = min_size(count, settings->most_rows);
    size_t *chosen = random_subset(probe.random, count, kept),
           *sample = gather_counts(rows, chosen, kept);
    if (kept < count)
        note_with(USE_MORE_ROWS, "using %zu of the %zu rows, drawn at random", kept, count);
    probe.table = table_view(table, sample, kept);
    probe.weight = gather(weight, 1, chosen, kept);
    find_sources(&probe);
    FREE(weight);
    FREE(sample);
    FREE(chosen);
    FREE(rows);
    return probe;
}

void probe_free(Probe *probe) {
    table_free(probe->table);
    sources_free(&probe->sources);
    FREE(probe->source_of_column);
    FREE(probe->weight);
    random_free(probe->random);
}

bool probe_rows_agree(const Probe *probe, size_t source, size_t a, size_t b) {
    const Table *table = probe->table;
    for (size_t c = 0; c < table->width; c++)
        if (probe->source_of_column[c] == source &&
            !text_equals(CELL_TEXT(table->columns[c], a), CELL_TEXT(table->columns[c], b)))
            return false;
    return true;
}

static double *chosen_classes(const Table *table, const Names *classes) {
    const Column *class = needed_column(table, ".class", BLEND_OR_CHOOSE);
    double *chosen = NEW(double, table->rows * classes->classes);
    for (size_t i = 0; i < table->rows; i++)
        for (size_t c = 0; c < classes->classes; c++)
            chosen[i * classes->classes + c] = labels_match(cell(class, i), classes->labels[c]);
    return chosen;
}

static Outputs outputs_of(const Table *table, const Names *classes) {
    const size_t n = table->rows, k = classes->classes;
    if (k > 2) {
        double *prob =
            read_class_probabilities(table, NULL, "prob=", classes->labels, k, NULL, n).prob;
        return (Outputs){prob ? prob : chosen_classes(table, classes), k, prob != NULL};
    }
    const Column *prob = table_find(table, ".prob");
    return (Outputs){column_numbers(prob ? prob : pred_column(table), NULL, n, ""), 1,
                     prob != NULL};
}

static Outputs predict_part(const Probe *probe, Swap swap) {
    Table *view = table_view(probe->table, swap.rows, swap.count);
    for (size_t c = 0; swap.donors && c < view->width; c++)
        if (probe->source_of_column[c] == swap.source)
            column_copy(view->columns[c], probe->table->columns[c], swap.donors);
    table_drop(view, ".y");
    require_success(chain_apply(&probe->predictor->chain, view));
    const Outputs outputs = outputs_of(view, &probe->predictor->classes);
    table_free(view);
    return outputs;
}

Outputs probe_predict(const Probe *probe, Swap swap) {
    const size_t step = predictor_batch_rows(probe->predictor);
    Outputs all = {.width = score_count(probe->predictor->classes.classes)};
    all.values = NEW(double, swap.count *all.width);
    for (size_t first = 0; first < swap.count; first += step) {
        const size_t count = min_size(step, swap.count - first);
        const Outputs part =
            predict_part(probe, (Swap){count, swap.rows + first,
                                       swap.donors ? swap.donors + first : NULL, swap.source});
        memcpy(all.values + first * all.width, part.values, count * all.width * sizeof(double));
        all.are_probabilities = part.are_probabilities;
        FREE(part.values);
    }
    return all;
}
