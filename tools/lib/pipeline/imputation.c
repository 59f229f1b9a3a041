#include "pipeline/imputation.h"

#include "base/memory.h"
#include "pipeline/mixed_columns.h"

enum { COPIED_CELLS = 1 << 17 }; // at once

// Only indicators have no way to say that a level is new.
static bool needs_donor(const Encoding *encoding, Caution caution) {
    return caution == CELL_MISSING || (caution == CELL_UNSEEN && encoding->method == AS_INDICATORS);
}

static Gaps *add_gaps(Imputation *imputation, const Encoding *encoding, Column *column) {
    Table *table = imputation->table;
    imputation->gaps = RESIZE(Gaps, imputation->gaps, imputation->count + 1);
    Gaps *gaps = &imputation->gaps[imputation->count++];
    *gaps = (Gaps){.values = encoding->profile.donors, .is_gap = NEW(bool, table->rows)};
    while (table->columns[gaps->place] != column)
        gaps->place++;
    for (size_t k = 0; k < DONORS; k++) {
        char *text = encoding_cell_text(encoding, gaps->values[k]);
        gaps->texts[k] = table_keep_text(table, text);
        FREE(text);
    }
    column_editable_cells(column);
    return gaps;
}

void imputation_add(Imputation *imputation, const Encoding *encoding, Column *column,
                    const Caution *cautions) {
    Gaps *gaps = NULL;
    for (size_t i = 0; encoding->profile.donors && i < imputation->table->rows; i++)
        if (needs_donor(encoding, cautions[i])) {
            gaps = gaps ? gaps : add_gaps(imputation, encoding, column);
            gaps->is_gap[i] = true;
            column->texts[i] = gaps->texts[0];
        }
}

static bool has_gap(const Imputation *imputation, size_t row) {
    for (size_t g = 0; g < imputation->count; g++)
        if (imputation->gaps[g].is_gap[row])
            return true;
    return false;
}

static bool fill_alike(const Imputation *imputation, size_t row, size_t a, size_t b) {
    for (size_t g = 0; g < imputation->count; g++) {
        const Gaps *gaps = &imputation->gaps[g];
        if (gaps->is_gap[row] && gaps->values[a] != gaps->values[b])
            return false;
    }
    return true;
}

// The copies that are predicted at once.
typedef struct {
    Copies copies;
    size_t *row, *donor; // of each copy
} CopyBatch;

static size_t batch_size(const CopyBatch *batch) {
    return batch->copies.starts[batch->copies.rows];
}

// Donors that would make the same copy share it.
static void add_copies(CopyBatch *batch, const Imputation *imputation, size_t row) {
    const size_t start = batch_size(batch);
    size_t end = start;
    for (size_t donor = 0; donor < DONORS; donor++) {
        size_t k = start;
        while (k < end && !fill_alike(imputation, row, batch->donor[k], donor))
            k++;
        if (k == end) {
            batch->row[end] = row;
            batch->donor[end] = donor;
            batch->copies.weight[end++] = 0;
        }
        batch->copies.weight[k] += 1.0 / DONORS;
    }
    batch->copies.starts[++batch->copies.rows] = end;
}

static Table *filled_copies(const Imputation *imputation, const CopyBatch *batch) {
    Table *table = table_view(imputation->table, batch->row, batch_size(batch));
    for (size_t g = 0; g < imputation->count; g++) {
        const Gaps *gaps = &imputation->gaps[g];
        const Column *column = table->columns[gaps->place];
        for (size_t k = 0; k < table->rows; k++)
            if (gaps->is_gap[batch->row[k]])
                column->texts[k] = gaps->texts[batch->donor[k]];
    }
    return table;
}

static void put_rows(Table *mixed, const CopyBatch *batch, Table *out) {
    for (size_t c = 0; c < mixed->width; c++) {
        const Column *from = mixed->columns[c], *to = table_find(out, from->name);
        for (size_t i = 0; i < mixed->rows; i++) {
            const size_t row = batch->row[batch->copies.starts[i]];
            if (to->numbers)
                to->numbers[row] = from->numbers[i];
            else
                to->texts[row] = cell(from, i);
        }
    }
    table_take_texts(out, mixed);
}

static Status mix_batch(const Imputation *imputation, const CopyBatch *batch,
                        const Predictor *predictor, Table *out) {
    Table *table = filled_copies(imputation, batch);
    const Status status = chain_apply(&predictor->chain, table);
    if (!status.failed) {
        Table *mixed = mixed_columns(predictor, table, &batch->copies);
        put_rows(mixed, batch, out);
        table_free(mixed);
    }
    table_free(table);
    return status;
}

Status imputation_mix(const Imputation *imputation, const Predictor *predictor, Table *out) {
    if (imputation->count == 0)
        return SUCCESS;
    const size_t enough = min_size(predictor_batch_rows(predictor),
                                   COPIED_CELLS / imputation->table->width + 1),
                 room = enough + DONORS;
    CopyBatch batch = {.copies = {.starts = NEW(size_t, room), .weight = NEW(double, room)},
                       .row = NEW(size_t, room),
                       .donor = NEW(size_t, room)};
    Status status = SUCCESS;
    for (size_t i = 0; i < out->rows && !status.failed;) {
        for (batch.copies.rows = 0; i < out->rows && batch_size(&batch) < enough; i++)
            if (has_gap(imputation, i))
                add_copies(&batch, imputation, i);
        if (batch.copies.rows > 0)
            status = mix_batch(imputation, &batch, predictor, out);
    }
    FREE(batch.copies.starts);
    FREE(batch.copies.weight);
    FREE(batch.row);
    FREE(batch.donor);
    return status;
}

void imputation_free(Imputation *imputation) {
    for (size_t g = 0; g < imputation->count; g++)
        FREE(imputation->gaps[g].is_gap);
    FREE(imputation->gaps);
}
