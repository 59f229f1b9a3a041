#include "pipeline/inspection.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"

Inspection inspection_open(const Inputs *inputs) {
    return (Inspection){.inputs = inputs, .cautions = NEW(Cautions, inputs->count)};
}

static void blank_out(const Table *table, Column *column) {
    const char **texts = column_editable_cells(column);
    for (size_t i = 0; i < table->rows; i++)
        texts[i] = is_number(texts[i]) ? texts[i] : "NA";
}

static void add_words(char **texts, size_t rows, const char *name, const Caution *found) {
    for (size_t i = 0; i < rows; i++)
        if (found[i] != NO_CAUTION && texts[i])
            text_extend(&texts[i], ",%s:%s", name, CAUTION_NAMES[found[i]]);
        else if (found[i] != NO_CAUTION)
            texts[i] = text_format("%s:%s", name, CAUTION_NAMES[found[i]]);
}

char **inspect(Inspection *inspection, Imputation *imputation) {
    const Inputs *inputs = inspection->inputs;
    const Table *table = imputation->table;
    Column **columns = input_columns(inputs, table);
    char **texts = NEW(char *, table->rows);
    for (size_t d = 0; d < inputs->count; d++) {
        const Encoding *encoding = &inputs->encodings[d];
        if (encoding->was_blank)
            blank_out(table, columns[d]);
        Caution *found = encoding_inspect(encoding, table, columns[d], &inspection->cautions[d]);
        add_words(texts, table->rows, input_name(inputs, d), found);
        imputation_add(imputation, encoding, columns[d], found);
        FREE(found);
    }
    FREE(columns);
    return texts;
}

// The table keeps each different text once.
static const char *kept_once(Dictionary *kept, const char *text, Table *table) {
    size_t place = dictionary_find(kept, text);
    if (place == ABSENT)
        place = dictionary_add(kept, table_keep_text(table, text));
    return kept->words[place]; // NOLINT(clang-analyzer-core.NullDereference): it has that word
}

void put_cautions(Inspection *inspection, char **texts, Table *batch) {
    const char **cells = NEW(const char *, batch->rows);
    Dictionary kept = {0};
    for (size_t i = 0; i < batch->rows; i++)
        cells[i] = texts[i] ? kept_once(&kept, texts[i], batch) : "";
    inspection->has_found |= kept.count > 0;
    if (inspection->has_found)
        table_adopt_texts(batch, CAUTION, cells);
    else
        FREE(cells);
    dictionary_free(&kept);
    texts_free(texts, batch->rows);
}

static void warn_of(const char *name, const Encoding *encoding, const Cautions *cautions) {
    const bool has_gaps = cautions->rows[CELL_MISSING] + cautions->rows[CELL_UNSEEN] > 0;
    const char *outcome = !has_gaps ? ""
                          : encoding->profile.donors
                              ? "what is unknown gets the mix over the train values; "
                              : "encoded as zeros; ";
    char *words = encoding_cautions_in_words(encoding, cautions);
    warn("column '%.200s': %s; %ssee '" CAUTION "'", name, words, outcome);
    FREE(words);
}

void inspection_close(Inspection *inspection) {
    const Inputs *inputs = inspection->inputs;
    Tally tally = {0};
    for (size_t d = 0; d < inputs->count; d++) {
        Cautions *cautions = &inspection->cautions[d];
        if (has_cautions(cautions) && tally_column(&tally, input_name(inputs, d)))
            warn_of(input_name(inputs, d), &inputs->encodings[d], cautions);
        cautions_free(cautions);
    }
    tally_report(&tally, MESSAGE_WARNING, "rows are unlike the train rows");
    FREE(inspection->cautions);
}
