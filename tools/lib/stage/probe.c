#include "stage/probe.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_columns.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "table/cells.h"

static bool is_indicator(const Table *table, const Column *column) {
    const Census census = column_census(column, NULL, table->rows);
    return strchr(column->name, '=') && census.texts == 0 && census.distinct <= 2;
}

static bool is_offset(const Chain *chain, const Column *column) {
    for (size_t k = 0; k < chain->count; k++) {
        const char *offset = stage_names(&chain->stages[k]).offset;
        if (offset && text_equals(offset, column->name))
            return true;
    }
    return false;
}

static Sources sources_of(const Predictor *predictor, const Table *table) {
    const Names features = predictor_features(predictor);
    Dictionary read = {0}, known = {0};
    for (size_t d = 0; d < features.p; d++)
        dictionary_add(&read, features.features[d]);
    Sources sources = {0, NEW(char *, table->width), NEW(size_t, table->width)};
    for (size_t c = 0; c < table->width; c++) {
        const Column *column = table->columns[c];
        sources.of_column[c] = ABSENT;
        if (dictionary_find(&read, column->name) == ABSENT || is_offset(&predictor->chain, column))
            continue;
        const size_t length = strcspn(column->name, is_indicator(table, column) ? "=" : "");
        char *stem = text_format("%.*s", (int)length, column->name);
        sources.of_column[c] = dictionary_add(&known, stem);
        if (sources.of_column[c] == sources.count)
            sources.names[sources.count++] = stem;
        else
            free(stem);
    }
    dictionary_free(&read);
    dictionary_free(&known);
    return sources;
}

Probe probe_new(const Predictor *predictor, const Table *table, bool needs_target,
                const ExplainSettings *settings) {
    if (!last_of_part(&predictor->chain, LEARNS))
        fail("the model has no learner, so there is nothing to explain");
    Probe probe = {predictor, .random = random_new(settings->seed)};
    size_t count = 0, *rows = rows_to_score(table, settings->set, &count);
    if (needs_target)
        count = keep_labeled(table, rows, count, "used");
    if (count < 2)
        fail("there is only one row, and a column needs several to vary");
    const size_t kept = min_size(count, settings->most_rows);
    size_t *chosen = random_subset(probe.random, count, kept),
           *sample = gather_counts(rows, chosen, kept);
    if (kept < count)
        note_with(USE_MORE_ROWS, "using %zu of the %zu rows, drawn at random", kept, count);
    probe.table = table_view(table, sample, kept);
    probe.sources = sources_of(predictor, probe.table);
    free(sample);
    free(chosen);
    free(rows);
    return probe;
}

void probe_free(Probe *probe) {
    table_free(probe->table);
    texts_free(probe->sources.names, probe->sources.count);
    free(probe->sources.of_column);
    random_free(probe->random);
}

bool probe_rows_agree(const Probe *probe, size_t source, size_t a, size_t b) {
    const Table *table = probe->table;
    for (size_t c = 0; c < table->width; c++)
        if (probe->sources.of_column[c] == source &&
            !text_equals(cell(table->columns[c], a), cell(table->columns[c], b)))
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
    return (Outputs){column_numbers(table, prob ? prob : pred_column(table), NULL, n, ""), 1,
                     prob != NULL};
}

static Outputs predict_part(const Probe *probe, Swap swap) {
    Table *view = table_view(probe->table, swap.rows, swap.count);
    for (size_t c = 0; swap.donors && c < view->width; c++)
        if (probe->sources.of_column[c] == swap.source)
            column_adopt_texts(view->columns[c],
                               column_cells(probe->table->columns[c], swap.donors, swap.count));
    table_drop(view, ".y");
    const Status status = chain_apply(&probe->predictor->chain, view);
    if (status.failed)
        fail_with(status.remedy, "%s", status.cause);
    table_spell_numbers(view);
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
        free(part.values);
    }
    return all;
}
