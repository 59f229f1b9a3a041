#include "stage/fingerprint.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "frame/rows.h"
#include "frame/schema.h"
#include "table/cells.h"
#include "table/levels.h"
#include "table/projected.h"

enum { KEPT = 8 };          // hashes for each column
enum { NO_HASH = 1 << 30 }; // above any hash; it fills the row of a column with few values

static double hash_of_bits(uint64_t bits) {
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return (double)(bits >> 34);
}

static double hash_of_number(double value) {
    return hash_of_bits(number_bits(value));
}

// A number is known by its value, however it is written.
static double hash_of(const Column *column, size_t row) {
    double value = 0;
    if (cell_number(column, row, &value))
        return hash_of_number(value);
    return hash_of_bits(hash_text(HASH_START, CELL_TEXT(column, row)));
}

static void keep_if_least(double *least, double hash) {
    size_t place = KEPT;
    while (place > 0 && least[place - 1] >= hash)
        place--;
    if (place == KEPT || least[place] == hash)
        return;
    memmove(least + place + 1, least + place, (KEPT - place - 1) * sizeof *least);
    least[place] = hash;
}

static void hash_on_disk(double *least, const Table *table, const Column *column,
                         const size_t *rows, size_t count) {
    double *values = disk_matrix_column(&table->disk, column->index, rows, count);
    for (size_t k = 0; k < count; k++)
        keep_if_least(least, hash_of_number(values[k]));
    FREE(values);
}

static bool is_pred_or_prob(const char *name) {
    const char *role = strrchr(name, '.');
    return name[0] == '.' && (text_equals(role, ".pred") || text_equals(role, ".prob"));
}

// Labels are left out, since they may be recoded on the way.
static bool is_fingerprinted(const Column *column) {
    if (text_equals(column->name, ".y"))
        return column_schema(column)->counts.distinct > 2;
    return column->name[0] != '.' || is_pred_or_prob(column->name);
}

void fingerprint_plan(Table *head) {
    column_need_text(table_find(head, ".set"));
    column_need_text(table_find(head, ".y"));
    for (size_t c = 0; c < head->width; c++)
        if (is_pred_or_prob(head->columns[c]->name))
            column_need_text(head->columns[c]);
}

static const double *hashes_of(const Fingerprint *print, const char *name) {
    for (size_t c = 0; print && c < print->count; c++)
        if (text_equals(print->names[c], name))
            return print->hashes + c * KEPT;
    return NULL;
}

// The indicators that a stage has just made would tell nothing.
static bool is_new_indicator(const Column *column, const Fingerprint *earlier) {
    return column->sparse && earlier && !hashes_of(earlier, column->name);
}

Fingerprint fingerprint_of(const Table *table, const Fingerprint *earlier) {
    size_t n = 0, *rows = rows_in_set(table, SET_TRAIN, &n);
    const Column **columns = NEW(const Column *, table->width);
    Fingerprint print = {.names = NEW(char *, table->width)};
    for (size_t c = 0; c < table->width; c++) {
        const Column *column = table->columns[c];
        if (column_is_blank(column) ? hashes_of(earlier, column->name) != NULL
                                    : is_fingerprinted(column)) {
            columns[print.count] = column;
            print.names[print.count++] = text_copy(column->name);
        }
    }
    print.hashes = filled(print.count * KEPT, NO_HASH);
#pragma omp parallel for schedule(dynamic) if (n * print.count > 50000 && !table->is_projected)
    for (size_t c = 0; c < print.count; c++)
        if (column_is_blank(columns[c]))
            memcpy(print.hashes + c * KEPT, hashes_of(earlier, print.names[c]),
                   KEPT * sizeof(double));
        else if (!is_new_indicator(columns[c], earlier) && columns[c]->need != NEEDS_NUMBERS)
            for (size_t k = 0; k < n; k++)
                keep_if_least(print.hashes + c * KEPT, hash_of(columns[c], rows[k]));
    for (size_t c = 0; c < print.count; c++)
        if (columns[c]->need == NEEDS_NUMBERS)
            hash_on_disk(print.hashes + c * KEPT, table, columns[c], rows, n);
    FREE(columns);
    FREE(rows);
    return print;
}

void fingerprint_store(Archive *file, const char *name, Fingerprint *print) {
    store_texts(file, name, &print->names, &print->count);
    store_numbers(file, "hashes", &print->hashes, print->count, KEPT);
}

void fingerprint_free(Fingerprint *print) {
    texts_free(print->names, print->count);
    FREE(print->hashes);
}

// If one column's values were among the other's, its least hash would be among the other's kept
// ones, or else beyond them all. A later stage can see more of a feature's values than an earlier
// one did, but no predictions that it did not make.
static bool hashes_clash(const double *a, const double *b, bool b_may_have_more) {
    for (size_t i = 0; i < KEPT && a[i] < NO_HASH; i++)
        for (size_t j = 0; j < KEPT; j++)
            if (a[i] == b[j])
                return false;
    return a[0] < (b_may_have_more ? b[KEPT - 1] : NO_HASH) && b[0] < a[KEPT - 1];
}

const char *fingerprint_clash(const Fingerprint *a, const Fingerprint *b) {
    Dictionary in_a = {0};
    for (size_t c = 0; c < a->count; c++)
        dictionary_add(&in_a, a->names[c]);
    const char *name = NULL;
    for (size_t c = 0; c < b->count && !name; c++) {
        const size_t same = dictionary_find(&in_a, b->names[c]);
        if (same != ABSENT && hashes_clash(a->hashes + same * KEPT, b->hashes + c * KEPT,
                                           !is_pred_or_prob(b->names[c])))
            name = b->names[c];
    }
    dictionary_free(&in_a);
    return name;
}
