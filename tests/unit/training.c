// What a model that takes categories is given for a table of text, gaps and dates.
#include "stage/training.h"
#include "base/text.h"
#include "expect.h"
#include "table/tsv_read.h"

// 1 January 2024 was a Monday. The last three rows are not fitted.
static const char TABLE[] = "town\tarea\tseen\t.y\t.set\n"
                            "York\t10\t2024-01-01T06:00\t1\ttrain\n"
                            "NA\t30\t2024-01-02T18:30\t2\ttrain\n"
                            "York\tNA\t2024-01-14T00:00\t3\ttrain\n"
                            "Bath\t20\t2024-01-17T12:00\t4\ttrain\n"
                            "\t40\t2024-01-25T01:00\t5\ttrain\n"
                            "York\t50\t2024-01-26T02:00\t6\ttrain\n"
                            "Ayr\t30\t2024-01-27T03:00\t7\ttrain\n"
                            "Hull\t99\t2024-02-05T04:00\tNA\ttrain\n"
                            "BATH\t99\t2024-02-06T05:00\t8\ttest\n"
                            "Leeds\tNA\t2024-02-07T06:00\t9\ttest\n";

enum { ROWS = 10, TRAIN_ROWS = 7 };

typedef struct {
    const char *name;
    size_t levels, source;
    double values[ROWS];
} Feature;

static const Feature FEATURES[] = {
    {"town", .levels = 4, .source = 0,
     .values = {0, 1, 0, 3, 1, 0, 2, UNSEEN_LEVEL, 3, UNSEEN_LEVEL}},
    {"area", .source = 1, .values = {10, 30, 30, 20, 40, 50, 30, 99, 99, 30}},
    {"area=missing", .source = 1, .values = {0, 0, 1, 0, 0, 0, 0, 0, 0, 1}},
    {"seen", .source = 2, .values = {2024, 2024, 2024, 2024, 2024, 2024, 2024, 2024, 2024, 2024}},
    {"seen.hour", .source = 3, .values = {6, 18, 0, 12, 1, 2, 3, 4, 5, 6}},
    {"seen.weekday", .source = 4, .values = {0, 1, 6, 2, 3, 4, 5, 0, 1, 2}}};

static Table *read_table(void) {
    FILE *file = tmpfile();
    fputs(TABLE, file);
    rewind(file);
    TsvReader reader = tsv_open(file, "the table");
    Table *table = tsv_read(&reader, SIZE_MAX);
    tsv_close(&reader);
    fclose(file);
    return table;
}

static void check_feature(const Training *training, size_t d) {
    const Feature *expected = &FEATURES[d];
    const Data *data = &training->data;
    EXPECT(text_equals(data->names[d], expected->name), "feature %zu is %s", d, data->names[d]);
    EXPECT(data->levels[d] == expected->levels, "%s has other levels", expected->name);
    EXPECT(data->source[d] == expected->source, "%s has another source", expected->name);
    for (size_t i = 0; i < ROWS; i++)
        EXPECT(floor(training->x[i * data->p + d]) == expected->values[i], "%s is %g in row %zu",
               expected->name, training->x[i * data->p + d], i);
}

int main(void) {
    Table *table = read_table();
    TrainSummary summary = {0};
    Training training = training_of(&(TrainingSettings){.takes_categories = true}, table,
                                    (Task){.kind = TASK_VALUES}, &summary);
    EXPECT(training.data.n == TRAIN_ROWS, "there are %zu rows", training.data.n);
    EXPECT(training.data.p == LENGTH(FEATURES), "there are %zu features", training.data.p);
    for (size_t d = 0; d < min_size(training.data.p, LENGTH(FEATURES)); d++)
        check_feature(&training, d);
    training_free(&training);
    train_summary_free(&summary);
    table_free(table);
    return failures > 0;
}
