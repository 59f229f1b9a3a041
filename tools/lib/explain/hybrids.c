#include "explain/hybrids.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "pipeline/predicting.h"
#include "table/cells.h"

enum { MOST_AT_ONCE = 8192, CELLS_AT_ONCE = 1 << 19 };

static bool has_only_numbers(const Column *column) {
    for (size_t i = 0; i < column->table->rows; i++)
        if (!cell_number(column, i, &(double){0}))
            return false;
    return true;
}

// Both become numbers, which need not be parsed for each hybrid, or else both become text.
static void make_alike(Column *own, Column *other, const Encoding *encoding) {
    const bool are_numbers = encoding->kind != ENCODE_LEVELS && !encoding->date_format &&
                             has_only_numbers(own) && has_only_numbers(other);
    Column *const both[] = {own, other};
    for (size_t k = 0; k < LENGTH(both); k++)
        if (are_numbers)
            column_adopt_numbers(both[k], column_numbers(both[k], NULL, both[k]->table->rows, ""));
        else
            column_editable_cells(both[k]);
}

static void pair_columns(Hybrids *hybrids) {
    const Inputs *inputs = &hybrids->predictor->inputs;
    const Table *rows = hybrids->rows, *background = hybrids->background;
    Dictionary places = {0};
    for (size_t c = 0; c < rows->width; c++)
        dictionary_add(&places, rows->columns[c]->name);
    for (size_t c = 0, d = 0; c < background->width; c++) {
        Column *other = background->columns[c];
        while (!text_equals(inputs->names[d], other->name))
            d++;
        hybrids->place[c] = dictionary_find(&places, other->name);
        make_alike(rows->columns[hybrids->place[c]], other, &inputs->encodings[d]);
    }
    dictionary_free(&places);
}

Hybrids hybrids_new(const Predictor *predictor, const Table *rows, const Column *class,
                    const Table *background, const Sources *sources) {
    const size_t capacity = min_size(min_size(predictor_batch_rows(predictor), MOST_AT_ONCE),
                                     CELLS_AT_ONCE / rows->width + 1);
    Hybrids hybrids = {.predictor = predictor,
                       .sources = sources,
                       .class = class,
                       .rows = table_view(rows, NULL, rows->rows),
                       .background = table_view(background, NULL, background->rows),
                       .place = NEW(size_t, background->width),
                       .capacity = capacity,
                       .row = NEW(size_t, capacity),
                       .donor = NEW(size_t, capacity),
                       .is_own = NEW(bool, sources->count *capacity)};
    table_drop(hybrids.rows, ".y");
    predictor_match_headers(predictor, hybrids.rows);
    pair_columns(&hybrids);
    return hybrids;
}

void hybrids_free(Hybrids *hybrids) {
    table_free(hybrids->rows);
    table_free(hybrids->background);
    FREE(hybrids->place);
    FREE(hybrids->row);
    FREE(hybrids->donor);
    FREE(hybrids->is_own);
}

static bool mean_the_same(const char *a, const char *b) {
    return text_equals(a, b) || (is_missing(a) && is_missing(b));
}

size_t hybrids_differences(const Hybrids *hybrids, size_t row, size_t donor, size_t *sources) {
    memset(sources, 0, hybrids->sources->count * sizeof *sources);
    for (size_t c = 0; c < hybrids->background->width; c++) {
        const Column *own = hybrids->rows->columns[hybrids->place[c]],
                     *other = hybrids->background->columns[c];
        sources[hybrids->sources->of_feature[c]] +=
            own->numbers ? own->numbers[row] != other->numbers[donor]
                         : !mean_the_same(cell(own, row), cell(other, donor));
    }
    size_t count = 0;
    for (size_t s = 0; s < hybrids->sources->count; s++)
        if (sources[s] > 0)
            sources[count++] = s;
    return count;
}

bool *hybrids_add(Hybrids *hybrids, size_t row, size_t donor) {
    const size_t k = hybrids->count++, p = hybrids->sources->count;
    assert(k < hybrids->capacity);
    hybrids->row[k] = row;
    hybrids->donor[k] = donor;
    return memset(hybrids->is_own + k * p, 0, p * sizeof(bool));
}

static Table *hybrid_table(const Hybrids *hybrids) {
    Table *table = table_view(hybrids->rows, hybrids->row, hybrids->count);
    for (size_t c = 0; c < hybrids->background->width; c++) {
        const Column *to = table->columns[hybrids->place[c]],
                     *from = hybrids->background->columns[c];
        const bool *is_own = hybrids->is_own + hybrids->sources->of_feature[c];
        for (size_t k = 0; k < table->rows; k++) {
            if (is_own[k * hybrids->sources->count])
                continue;
            if (to->numbers)
                to->numbers[k] = from->numbers[hybrids->donor[k]];
            else
                to->texts[k] = cell(from, hybrids->donor[k]);
        }
    }
    return table;
}

// Where another class is chosen, .pred is not for the row's. That one then gets its probability, or
// nothing from a model that has none.
static void follow_class(const Hybrids *hybrids, const Table *predicted, double *values) {
    const Column *chosen = table_find(predicted, ".class"), *prob = NULL;
    for (size_t k = 0; k < predicted->rows; k++) {
        const char *label = cell(hybrids->class, hybrids->row[k]);
        if (k == 0 || hybrids->row[k] != hybrids->row[k - 1]) {
            char *role = text_format("prob=%s", label);
            prob = prediction_column(predicted, NULL, role);
            FREE(role);
        }
        if (!text_equals(cell(chosen, k), label))
            values[k] = prob ? prob->numbers[k] : 0;
    }
}

// The user never sees these rows, and so is not warned of them.
double *hybrids_predict(Hybrids *hybrids) {
    Table *table = hybrid_table(hybrids);
    Listener deaf = *current_listener();
    deaf.hear = NULL;
    const Listener *listener = set_listener(&deaf);
    Predicting predicting = predicting_open(hybrids->predictor);
    require_success(predicting_apply(&predicting, table));
    predicting_close(&predicting);
    set_listener(listener);
    double *values = column_numbers(pred_column(table), NULL, table->rows, "");
    if (hybrids->class)
        follow_class(hybrids, table, values);
    table_free(table);
    hybrids->count = 0;
    return values;
}
