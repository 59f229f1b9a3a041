// A table's schema follows its columns, and a computed number is read as its text would be.
#include "frame/schema.h"
#include "base/text.h"
#include "expect.h"
#include "frame/indicators.h"
#include "frame/labels.h"
#include "frame/recoding.h"
#include "pipeline/recipe.h"
#include "stage/fingerprint.h"
#include "table/cells.h"
#include "table/tsv_read.h"
#include "table/tsv_write.h"

static Table *table_from(FILE *file) {
    rewind(file);
    TsvReader reader = tsv_open(file, "the table");
    Table *table = tsv_read(&reader, SIZE_MAX);
    tsv_close(&reader);
    fclose(file);
    return table;
}

static Table *table_of(const char *text) {
    FILE *file = tmpfile();
    fputs(text, file);
    return table_from(file);
}

static ColumnKind kind_of(const Table *table, const char *name) {
    return column_schema(table_find(table, name))->kind;
}

static void check_kinds_and_task(void) {
    Table *table =
        table_of("a\t.y\t.set\n1\t3\ttrain\n2\t5\ttrain\nx\t6\ttest\ny\t7\ttest\nz\t8\ttest\n");
    EXPECT(kind_of(table, "a") == COLUMN_NUMBER, "a test row changed a column's kind");
    EXPECT(predicted_kind(table, TASK_BY_TARGET) == PREDICTS_TWO_CLASSES, "two values are classes");
    EXPECT(predicted_kind(table, TASK_REGRESS) == PREDICTS_VALUES, "the user's task is ignored");
    put_task(table, NULL, TASK_COUNT);
    EXPECT(task_schema(table, TASK_BY_TARGET).stated == TASK_COUNT, "a learner's task is ignored");
    put_task(table, NULL, TASK_BY_TARGET);
    EXPECT(predicted_kind(table, TASK_BY_TARGET) == PREDICTS_TWO_CLASSES, "a dropped task remains");
    table_drop(table, ".set");
    EXPECT(kind_of(table, "a") == COLUMN_CATEGORY, "the kind is of the old train rows");
    EXPECT(predicted_kind(table, TASK_BY_TARGET) == PREDICTS_VALUES, "the task is of the old rows");
    table_adopt_numbers(table, "a", filled(table->rows, 1));
    EXPECT(kind_of(table, "a") == COLUMN_NUMBER, "the kind is of the old cells");
    table_free(table);
}

static void check_indicators(void) {
    Table *table = table_of("c=u\tc=v=w\tage>=18\td=1\td=2\n1\t0\t1\t1\t1\n0\t1\t0\t0\t0\n");
    Sources sources = infer_sources(table->columns, table->width, NULL);
    const ColumnSchema second = table->columns[1]->schema;
    EXPECT(sources.count == 4 && sources.of_feature[1] == 0 && text_equals(sources.names[0], "c"),
           "only the first two columns share a source");
    EXPECT(second.kind == COLUMN_INDICATOR && text_equals(second.level, "v=w"), "a level is wrong");
    for (size_t c = 2; c < table->width; c++)
        EXPECT(table->columns[c]->schema.kind != COLUMN_INDICATOR, "column %zu is no indicator", c);
    sources_free(&sources);
    table_free(table);
}

static void expect_labels(const char *text, const char *named, const char *negative,
                          const char *positive) {
    Table *table = table_of(text);
    recode_table((Recoder){.positive = named}, table);
    Classes classes = classes_of(table);
    EXPECT(classes.count == 2 && text_equals(classes.names[0], negative) &&
               text_equals(classes.names[1], positive),
           "the labels are not %s and then %s", negative, positive);
    classes_free(&classes);
    table_free(table);
}

static void expect_same_cells(const Column *computed, const Column *typed) {
    const size_t n = typed->table->rows;
    Levels own = column_levels(computed, NULL, n), wanted = column_levels(typed, NULL, n);
    for (size_t i = 0; i < n; i++) {
        double a = 0, b = 0;
        const bool is_finite = cell_number(typed, i, &b);
        EXPECT(cell_number(computed, i, &a) == is_finite &&
                   (!is_finite || (a == b && signbit(a) == signbit(b))),
               "row %zu: the number", i);
        EXPECT(cell_is_missing(computed, i) == cell_is_missing(typed, i), "row %zu: the gap", i);
        EXPECT(text_equals(CELL_TEXT(computed, i), cell(typed, i)), "row %zu: the text", i);
        EXPECT(own.code[i] == wanted.code[i], "row %zu: the level", i);
    }
    levels_free(&own);
    levels_free(&wanted);
}

static void check_numbers_against_their_text(void) {
    const double values[] = {-0.0, 2, NAN, 0.1 + 0.2, 1e-300, 0, INFINITY, -1e22, 2};
    Table *computed = table_new(LENGTH(values));
    computed->lines = NEW(size_t, computed->rows);
    table_adopt_numbers(computed, "x", COPY(double, values, computed->rows));
    FILE *file = tmpfile();
    tsv_write_header(file, computed);
    tsv_write_rows(file, computed);
    Table *typed = table_from(file);
    expect_same_cells(computed->columns[0], typed->columns[0]);
    Fingerprint own = fingerprint_of(computed, NULL), wanted = fingerprint_of(typed, NULL);
    for (size_t k = 0; k < 7; k++) // the distinct cells
        EXPECT(own.hashes[k] == wanted.hashes[k], "the fingerprints differ at %zu", k);
    const size_t rows[] = {8, 2, 0};
    Table *part = table_view(computed, rows, 3), *typed_part = table_view(typed, rows, 3);
    expect_same_cells(part->columns[0], typed_part->columns[0]);
    EXPECT(computed->columns[0]->numbers && part->columns[0]->numbers, "numbers became text");
    fingerprint_free(&own);
    fingerprint_free(&wanted);
    Table *tables[] = {part, typed_part, computed, typed};
    for (size_t k = 0; k < LENGTH(tables); k++)
        table_free(tables[k]);
}

static void check_numbers_between_stages(void) {
    Table *table = table_of("x\t.y\n1\t2\n2\t3\n4\t4\n5\t7\n");
    char *const words[] = {"transform", "then",   "standardize", "then",      "encode",
                           "then",      "linear", "then",        "transform", "--undo"};
    Recipe recipe = recipe_parse(words, LENGTH(words), &(CommonSettings){0});
    Chain chain = recipe_fit(&recipe, table, NULL);
    EXPECT(table->width == 3, "the table has %zu columns", table->width);
    for (size_t c = 0; c < table->width; c++)
        EXPECT(table->columns[c]->numbers, "'%s' became text", table->columns[c]->name);
    chain_free(&chain);
    recipe_free(&recipe);
    table_free(table);
}

int main(void) {
    check_kinds_and_task();
    check_indicators();
    expect_labels(".y\n10\n9\n", NULL, "9", "10");
    expect_labels(".y\t.positive_label\nno\tno\nyes\tno\n", NULL, "yes", "no");
    expect_labels(".y\nno\nyes\n", "no", "yes", "no");
    expect_labels(".y\na\nb\nc\n", "b", "not b", "b");
    check_numbers_against_their_text();
    check_numbers_between_stages();
    return failures > 0;
}
